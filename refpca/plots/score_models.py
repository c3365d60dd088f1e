"""The models that plots take, and what their components are called."""

from typing import TypeAlias

import numpy as np

from .._estimator import Estimator
from .._names import component_names
from ..models.coordinates import PrincipalCoordinates
from ..models.pca import PCA as ScoreModel
from .arguments import require

Scorer: TypeAlias = ScoreModel | PrincipalCoordinates
SMALLEST_SHARE = 0.0005  # a smaller one would be written as 0.0%


def require_scores(model: Scorer) -> None:
    require(model, Estimator, "a model with scores, such as a PCA or PLS")


def require_loadings(model: ScoreModel) -> None:
    require(model, ScoreModel, "a model with loadings, such as a PCA or PLS")


def component_label(model: Scorer, column: int) -> str:
    """PC1 (72.9%), or for a model with a response LV1 (72.9% of X)."""
    names = component_names(model.n_components_)
    if model.kind:
        return f"Component {column + 1}"
    share = model.explained_variance_ratio_[column]
    if np.isnan(share):  # a saved model may lack its shares
        return names[column]
    percent = f"{share:.1%}" if share >= SMALLEST_SHARE else "<0.1%"
    return f"{names[column]} ({percent} of X)" if model.kind else f"{names[column]} ({percent})"
