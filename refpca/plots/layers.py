"""PCR drawn as a neural network."""

from itertools import product

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.lines import Line2D

from ..models.network import Network
from .arguments import require
from .style import COLORS, legend, note, styled

MOST_NODES = 10
SIGNS = {"positive": (COLORS[0], "-"), "negative": (COLORS[3], "--")}


def network(network: Network, *, ax: Axes | None = None) -> Axes:
    """The three layers of weights as lines, whose width is a weight's size within its layer."""
    layers = require(network, Network, "a Network, such as Network(PCR(2))").layers_
    ax = styled(ax)
    sizes = [len(layers[0]), *(W.shape[1] for W in layers)]
    shown = [np.linspace(0, size - 1, min(size, MOST_NODES)).round().astype(int) for size in sizes]
    heights = [np.linspace(1, -1, len(nodes) + 2)[1:-1] for nodes in shown]
    for x, (W, name) in enumerate(zip(layers, ("P", "Λ⁻¹Tᵀ / (M − 1)", "y − mean"))):
        weights = W[np.ix_(shown[x], shown[x + 1])].ravel()
        lines = [[(x, left), (x + 1, right)] for left, right in product(heights[x], heights[x + 1])]
        colors, dashes = zip(*(SIGNS["negative" if w < 0 else "positive"] for w in weights))
        widths = 0.2 + 2.3 * np.abs(weights) / (np.abs(weights).max() or 1)
        ax.add_collection(LineCollection(lines, colors=colors, linestyles=dashes, linewidths=widths, alpha=0.8))
        ax.text(x + 0.5, 0.93, name, ha="center", fontsize=12)
    for x, (y, size, name) in enumerate(zip(heights, sizes, ("variables", "scores", "similarities", "predictions"))):
        ax.plot(np.full(len(y), x), y, "o", ms=14, mfc="white", mec="black")
        ax.text(x, -0.93, f"{name}\n{size:,}", ha="center", va="top", fontsize=12)
    if max(sizes) > MOST_NODES:
        note(ax, f"At most {MOST_NODES} nodes of a layer are drawn")
    ax.set(xlim=(-0.35, 3.35), ylim=(-1.2, 1.1))
    ax.set_axis_off()
    legend(ax, {name: Line2D([], [], color=color, ls=dashes) for name, (color, dashes) in SIGNS.items()}, "Weight")
    return ax
