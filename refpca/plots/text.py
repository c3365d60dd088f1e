"""Users' text on a plot: it stays text, it fits, and labels keep clear of each other."""

from collections.abc import Iterable
from itertools import product
from typing import Any

import numpy as np
from matplotlib import font_manager, rcParams
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.transforms import Bbox, IdentityTransform

from .._names import label_text
from ..equations.notation import Matrix


def plain(name: object, most: int = 28) -> str:
    """A name that is never read as mathematics, with at most `most` characters, all of which the font has."""
    text = "".join(map(_drawable, " ".join(label_text(name).split())))
    if len(text) > most:  # names in a series often differ only at the end
        text = text[: most // 2] + "…" + text[1 - most // 2 :]
    return text.replace("$", r"\$")


def _drawable(character: str) -> str:
    """The character, or its code if it would be drawn as an empty box."""
    paths = (font_manager.findfont(font_manager.FontProperties(family=[name])) for name in rcParams["font.family"])
    if " " <= character <= "~" or any(font_manager.get_font(path).get_char_index(ord(character)) for path in paths):
        return character
    return character.encode("unicode_escape").decode()


class Labels(Line2D):
    """Names beside points, placed when the size of the axes is known. The line joins a far name to its point."""

    def __init__(self, ax: Axes, points: Matrix, names: Iterable[object], angles: Iterable[float]) -> None:
        super().__init__([], [], color="#666666", linewidth=0.6, transform=IdentityTransform(), zorder=4)
        box = {"facecolor": "white", "alpha": 0.75, "linewidth": 0, "pad": 0.5}
        style: Any = {"ha": "center", "va": "center", "fontsize": 11, "zorder": 5, "bbox": box, "in_layout": False}
        self.labels = [
            (xy, ax.text(xy[0], xy[1], plain(name), **style), a) for xy, name, a in zip(points, names, angles)
        ]
        self.ax = ax
        self.set_in_layout(False)
        ax.add_artist(self)

    def draw(self, renderer: Any) -> None:
        taken: list[Bbox] = []
        leaders, em = [], renderer.points_to_pixels(11)
        for xy, text, angle in self.labels:
            point, half = self.ax.transData.transform(xy), np.add(text.get_window_extent(renderer).size, em / 4) / 2
            text.set_visible(False)
            for gap, turn in product([0.3, 1.2, 2.4, 3.6, 5], [0, 0.6, -0.6, 1.2, -1.2, 1.8, -1.8, 2.5, -2.5, 3.1]):
                way = np.array([np.cos(angle + turn), np.sin(angle + turn)])
                edge = point + gap * em * way
                centre = edge + half * way / np.abs(way).max()
                box = Bbox([centre - half, centre + half])
                if all(self.ax.bbox.contains(*corner) for corner in box.get_points()) and not box.count_overlaps(taken):
                    text.set(position=self.ax.transData.inverted().transform(centre), visible=True)
                    taken.append(box)
                    leaders += [point, edge, [np.nan] * 2] * (gap > 1)
                    break
        self.set_data(np.array(leaders).reshape(-1, 2).T)
        super().draw(renderer)
