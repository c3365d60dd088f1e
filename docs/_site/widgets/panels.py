"""A scene's panel as SVG. The still picture and the moving one both come from here."""

import math
from collections.abc import Iterable
from typing import get_args

import numpy as np
from numpy.typing import ArrayLike

from refpca.equations.notation import Matrix
from tutorials.live.scene import Arrow, Axis, Bars, Colour, Curve, Dots, Handles, Line, Mark, Panel, Segments, Text

from .markup import Html, joined, tag

COLOURS: tuple[Colour, ...] = get_args(Colour)
# In pixels: the square that holds the marks, and the margins around it.
SIDE, LEFT, RIGHT, TOP, BOTTOM = 280, 56, 14, 12, 44
FAR = 1e5  # pixels; a browser draws nothing of a line that ends much further away
BAR_WIDTH = 0.7  # of the distance between two bars
KEY_STEPS = 100  # presses of an arrow key that take a handle across its panel
MOST_TICKS = 7
LETTER, LINE, GAP = 6.5, 12, 6  # pixels: the usual width of a letter, the height of a line, and from a dot to its name


def panel_html(panel: Panel) -> Html:
    """The title, the plot, and the list of its labelled marks."""
    drawn = [_mark(mark, panel) for mark in panel.marks if not isinstance(mark, Handles)]
    # An inner <svg> hides what lies outside it. Its margin lets a dot on the edge be seen whole.
    clipped = tag(
        "svg", *drawn, x=-6, y=-6, width=SIDE + 12, height=SIDE + 12, viewBox=f"-6 -6 {SIDE + 12} {SIDE + 12}"
    )
    handles = [_handles(mark, panel) for mark in panel.marks if isinstance(mark, Handles)]
    box = f"{-LEFT} {-TOP} {LEFT + SIDE + RIGHT} {TOP + SIDE + BOTTOM}"
    described = f"{panel.title}: {panel.y.label} against {panel.x.label or 'the variables'}"
    plot = tag("svg", _axes(panel), *handles, clipped, viewBox=box, role="group", aria_label=described)
    legend = tag("ul", *(_legend_entry(mark) for mark in panel.marks if mark.label), class_="legend")
    return tag("div", tag("p", panel.title, class_="panel-title"), plot, legend, class_="panel")


def ticks(axis: Axis) -> dict[float, str]:
    """The multiples of a round step that lie on the axis.

    >>> list(ticks(Axis("x", -0.3, 1.3)).values())
    ['0', '0.5', '1']
    """
    if axis.ticks is not None:
        return axis.ticks
    if not 0 < axis.high - axis.low < math.inf:
        raise ValueError(f"The axis of {axis.label} would run from {axis.low} to {axis.high}, so it cannot be drawn.")
    smallest = (axis.high - axis.low) / MOST_TICKS
    power = 10.0 ** math.floor(math.log10(smallest))
    step = next(factor * power for factor in (1, 2, 5, 10) if factor * power >= smallest)
    multiples = range(math.ceil(axis.low / step), math.floor(axis.high / step) + 1)
    return {n * step: f"{n * step:g}".replace("-", "−") for n in multiples}


def _axes(panel: Panel) -> Html:
    across, up = ticks(panel.x), ticks(panel.y)
    xs = _pixels([(at, panel.y.low) for at in across], panel)[:, 0]
    ys = _pixels([(panel.x.low, at) for at in up], panel)[:, 1]
    grid = "".join([*(f"M{x:.1f} 0V{SIDE}" for x in xs), *(f"M0 {y:.1f}H{SIDE}" for y in ys)])
    return tag(
        "g",
        tag("path", d=grid, class_="gridlines"),
        tag("rect", width=SIDE, height=SIDE, class_="frame"),
        *(tag("text", text, x=f"{x:.1f}", y=SIDE + 18) for x, text in zip(xs, across.values())),
        *(tag("text", text, x=-7, y=f"{y + 4:.1f}", class_="beside-axis") for y, text in zip(ys, up.values())),
        tag("text", panel.x.label, x=SIDE // 2, y=SIDE + 38),
        tag("text", panel.y.label, transform=f"translate({13 - LEFT} {SIDE // 2}) rotate(-90)"),
        class_="axes",
        aria_hidden="true",
    )


def _pixels(points: ArrayLike, panel: Panel) -> Matrix:
    """Points in the data's units as pixels, which count downwards from the top left corner."""
    corner, opposite = np.array([panel.x.low, panel.y.high]), np.array([panel.x.high, panel.y.low])
    return SIDE * (np.asarray(points, float).reshape(-1, 2) - corner) / (opposite - corner)


def _path(template: str, *columns: ArrayLike) -> str:
    """The template, filled in for each row of the columns. An edited equation may give NaN: such rows are left out."""
    rows = np.column_stack(columns)
    return "".join(
        template.format(*row) for row in rows[np.isfinite(rows).all(axis=1)].clip(-FAR, FAR).round(1).tolist()
    )


def _mark(mark: Mark, panel: Panel) -> Html:
    match mark:
        case Text():
            return _names(mark, panel)
        case Dots():
            centres = _pixels(mark.points, panel)
            radii = np.broadcast_to(mark.radius, len(centres))
            path = _path("M{0} {1}m-{2} 0a{2} {2} 0 1 0 {3} 0a{2} {2} 0 1 0 -{3} 0", centres, radii, 2 * radii)
        case Curve():
            path = _path("L{} {}", _pixels(np.column_stack([mark.x, mark.y]), panel)).replace("L", "M", 1)
        case Line():
            centre, ahead = _pixels(np.array([mark.through, np.add(mark.through, mark.direction)]), panel)
            reach = 4 * SIDE * (ahead - centre) / np.linalg.norm(ahead - centre)
            path = _path("M{} {}L{} {}", [centre - reach], [centre + reach])
        case Segments():
            path = _path("M{} {}L{} {}", *np.broadcast_arrays(_pixels(mark.starts, panel), _pixels(mark.ends, panel)))
        case Arrow():
            start, tip = _pixels(np.array([mark.start, mark.end]), panel)
            back = 8 * (start - tip) / max(np.linalg.norm(start - tip), 8)  # the head is 8 pixels long, or shorter
            side = np.array([back[1], -back[0]]) / 2
            path = _path("M{} {}L{} {}", [start, tip + back + side, tip + back - side], [tip] * 3)
        case Bars():
            x = np.asarray(mark.x, float)
            feet = _pixels(np.column_stack([x - BAR_WIDTH / 2, np.zeros_like(x)]), panel)
            tops = _pixels(np.column_stack([x + BAR_WIDTH / 2, mark.heights]), panel)
            path = _path("M{0} {1}V{3}H{2}V{1}Z", feet, tops)
    return tag("path", d=path, class_=_classes(mark))


def _names(mark: Text, panel: Panel) -> Html:
    """Each name stands beside its point, on the outer side if it fits. One that would cover an earlier is left out."""
    names: list[Html] = []
    taken: list[tuple[float, float, float]] = []  # the left end, the right end and the height of each name
    for name, (x, y) in zip(mark.names, _pixels(mark.points, panel).tolist()):
        width = LETTER * len(name)
        sides = [("end", x - GAP, x - GAP - width), ("start", x + GAP, x + GAP)]
        for anchor, at, left in sides if x < SIDE / 2 else sides[::-1]:
            covers = any(left < end and start < left + width and abs(y - other) < LINE for start, end, other in taken)
            if 0 <= left <= SIDE - width and not covers:
                taken.append((left, left + width, y))
                names.append(tag("text", name, x=f"{at:.1f}", y=f"{y + 4:.1f}", text_anchor=anchor))
                break
    return tag("g", *names, class_=_classes(mark))


def _classes(mark: Mark) -> str:
    styles = [style for style in ("dashed", "hollow") if getattr(mark, style, False)]
    return " ".join([type(mark).__name__.lower(), mark.colour, *styles])


def _handles(mark: Handles, panel: Panel) -> Html:
    """The script learns from these attributes where each handle is, and how far it may go, in the data's units."""
    x, y = panel.x, panel.y
    points, handles = np.reshape(mark.points, (-1, 2)), []
    for n, ((across, up), (left, top)) in enumerate(zip(points, _pixels(points, panel))):
        name = f"Point {n + 1}" if len(points) > 1 else "Handle"
        handles.append(
            tag(
                "g",
                tag("circle", r=22, class_="reach"),  # large enough for a finger
                tag("circle", r=6 if len(points) > 1 else 8),
                transform=f"translate({left:.1f} {top:.1f})",
                class_="handle",
                tabindex=0,
                role="application",
                aria_label=f"{name} at {across:.2f}, {up:.2f}. Move it with the arrow keys.",
            )
        )
    to_pixels = f"scale({SIDE / (x.high - x.low)} {-SIDE / (y.high - y.low)}) translate({-x.low} {-y.high})"
    return tag(
        "g",
        tag("path", transform=to_pixels, class_="data-units"),
        *handles,
        class_=_classes(mark),
        data_control=mark.control,
        data_limits=_listed([x.low, x.high, y.low, y.high]),
        data_key_steps=_listed([(x.high - x.low) / KEY_STEPS, (y.high - y.low) / KEY_STEPS]),
    )


def _listed(numbers: Iterable[float]) -> str:
    return " ".join(map(str, numbers))


def _legend_entry(mark: Mark) -> Html:
    return tag("li", joined([tag("span", class_=f"sample {_classes(mark)}"), mark.label]))
