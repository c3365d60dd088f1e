"""Judging a model on rows that it has not seen, and choosing its components and variables."""

from .bootstrapping import bootstrap
from .compressing import Compression, compression
from .counting import ComponentCounts, count_components
from .cross_validation import CrossValidation, cross_validate
from .ensembles import ClassifierEnsemble, PCAEnsemble, RegressionEnsemble
from .metrics import Confusion, confusion_matrix, r2, rmse
from .selection import Selection, rank_features, select_features, sensitivity, vip
from .splits import repeated_rows, split
