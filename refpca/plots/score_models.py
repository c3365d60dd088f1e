"""The models that plots take, and what their components are called."""

from typing import TypeAlias

import numpy as np

from .._names import component_names
from ..equations.notation import Matrix
from ..models.coordinates import PrincipalCoordinates
from ..models.score_model import ScoreModel
from .arguments import require

Scorer: TypeAlias = ScoreModel | PrincipalCoordinates
SMALLEST_SHARE = 0.0005  # a smaller one would be written as 0.0%


def require_scores(model: Scorer) -> None:
    require(model, (ScoreModel, PrincipalCoordinates), "a model with scores, such as a PCA or PLS")


def require_loadings(model: ScoreModel) -> None:
    require(model, ScoreModel, "a model with loadings, such as a PCA or PLS")


def recorded(values: Matrix, what: str) -> Matrix:
    """These values of a model, unless it came from a file that does not hold them."""
    if np.isnan(values).any():
        raise ValueError(f"This model was saved without its {what}, which the plot needs. Fit it again.")
    return values


def component_label(model: Scorer, column: int) -> str:
    """PC1 (72.9%), or for a model with a response LV1 (72.9% of X)."""
    names = model.component_names_ if isinstance(model, ScoreModel) else component_names(model.n_components_)
    share = model.explained_variance_ratio_[column]
    if np.isnan(share):  # a saved model may lack its shares
        return names[column]
    percent = f"{share:.1%}" if share >= SMALLEST_SHARE else "<0.1%"
    return f"{names[column]} ({percent} of X)" if model.kind else f"{names[column]} ({percent})"
