"""The correlation circle: what two components mean, in terms of the variables."""

from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import Normalize
from matplotlib.patches import Circle

from .._checks import Data, as_array, column_names
from ..equations import beyond
from ..equations.notation import Matrix, Vector
from ..models.score_model import ScoreModel
from . import style
from .arguments import plane
from .arrows import draw_arrows, longest
from .ellipses import ANGLES
from .frame import color_bar, equal_units, note, room, styled
from .labels import Labels
from .score_models import component_label, require_loadings
from .text import listed
from .variables import Variables, variables_of

MOST_ARROWS = 30
WIDTH_FOR_FIVE_TICKS = 25  # in font sizes


def correlation_circle(
    pca: ScoreModel,
    X: Data,
    Z: Data | Mapping[str, Data] | None = None,
    *,
    components: Sequence[int] = (1, 2),
    ax: Axes | None = None,
) -> Axes:
    """An arrow for each variable of X, to its correlations with the scores of two `components`.

    The nearer an arrow comes to the circle, the more of its variable the two components describe.

    :param pca: a PCA, PCR, PLS or Classifier.
    :param Z: supplementary variables of the same rows, which took no part in the fit. They get another colour.
        Z is a table, one column, or a dictionary of columns by name.
    """
    require_loadings(pca)
    columns = plane(components, pca.n_components_)
    if len(columns) == 1:
        raise ValueError("A correlation circle needs two components. Use two, or draw one with plots.loadings.")
    groups = [(variables_of(pca), pca.correlations(X)[:, columns], style.ink(0.87))]
    tables = list(Z.values()) if isinstance(Z, Mapping) else [Z]
    if Z is not None and tables:
        R = np.vstack([pca.correlations(X, table) for table in tables])[:, columns]
        groups.append((Variables(len(R), _supplementary_names(Z, len(R))), R, style.accent()))

    ax = styled(ax, *(component_label(pca, a) for a in columns), tall=True)
    _draw_circle(ax)
    labels = Labels(ax, np.vstack([R for _, R, _ in groups]), style.marker_size(3))
    labels.keep_off([beyond.ellipse(np.zeros(2), np.eye(2), 1, ANGLES)])
    for variables, R, color in groups:
        shown = _choose_arrows(ax, variables, R, color)
        tails = np.zeros((len(shown), 2))
        draw_arrows(ax, tails, R[shown], color)
        labels.name_arrows(tails, R[shown], variables.kept_names(shown), color, bold=False)
    if len(groups) > 1:  # a legend would take the room that the circle needs
        note(ax, "Coloured arrows: supplementary")
    return ax


def _supplementary_names(Z: Data | Mapping[str, Data], count: int) -> list[str]:
    """The names of Z's columns. A single column of a data frame has one name."""
    if isinstance(Z, Mapping):
        if len(Z) != count:
            raise ValueError(f"`Z` has {len(Z)} names for {count} columns. Give one column for each name.")
        return list(map(str, Z))
    if as_array(Z, "Z").ndim == 1:
        return [str(getattr(Z, "name", None) or "z")]
    return column_names(Z) or [f"z{n}" for n in range(1, count + 1)]


def _draw_circle(ax: Axes) -> None:
    ax.add_patch(Circle((0, 0), 1, fill=False, edgecolor=style.GREY, linewidth=style.line_width(1)))
    ax.plot([-1, 1, np.nan, 0, 0], [0, 0, np.nan, -1, 1], color=style.GREY, linewidth=style.line_width(0.5), zorder=1)
    ax.update_datalim([(-1.05, -1.05), (1.05, 1.05)])  # with room for the names
    ax.autoscale_view()
    is_wide = room(ax)[0] > WIDTH_FOR_FIVE_TICKS * style.font_size("xtick.labelsize")
    ticks = np.linspace(-1, 1, 5 if is_wide else 3)
    ax.set(xticks=ticks, yticks=ticks)
    equal_units(ax)


def _choose_arrows(ax: Axes, variables: Variables, R: Matrix, color: str) -> Vector:
    """The variables that get an arrow. If they are too many for that, each gets a dot."""
    lengths = np.linalg.norm(R, axis=1)
    if not lengths.all():
        note(ax, f"Constant, so without an arrow: {listed(variables.kept_names(lengths == 0))}")
    shown, which = longest(lengths, MOST_ARROWS, variables.wavelengths is not None)
    if len(R) > MOST_ARROWS:
        note(ax, f"A dot for each variable. Arrows: {which}")
        x, y, size = R[:, 0], R[:, 1], style.marker_size(3) ** 2
        if variables.wavelengths is None:
            ax.scatter(x, y, size, color=color, alpha=0.4, linewidths=0)
        else:
            wavelengths = variables.wavelengths[variables.kept]
            scale = ScalarMappable(Normalize(wavelengths.min(), wavelengths.max()), style.color_map("amounts"))
            ax.scatter(x, y, size, scale.to_rgba(wavelengths), linewidths=0)
            color_bar(ax, scale, variables.title)
    return shown[lengths[shown] > 0]
