"""The table and the chart of the contests."""

from collections.abc import Iterator
from pathlib import Path

from matplotlib.figure import Figure

from .contest import Measured, duration, megabytes, run, table
from .contests import GROUPS


def measure(groups: list[str], chart: Path) -> str:
    ratios: dict[str, list[tuple[float, float | None]]] = {}

    def rows() -> Iterator[list[str]]:
        for contest in (contest for name in groups for contest in GROUPS[name]()):
            ours, *theirs = run(contest)
            yield [f"**{contest.name}**", *_cells(ours), "", ""]
            for peer, measured in zip(contest.peers, theirs):
                ratio = measured.seconds / ours.seconds
                goal = "" if peer.target is None else f"{peer.target:.2g}" + ", **missed**" * (ratio < peer.target)
                yield [peer.name, *_cells(measured), f"{ratio:.{2 if ratio < 10 else 0}f}", goal]
                if not peer.name.startswith("floor"):
                    ratios.setdefault(contest.name, []).append((ratio, peer.target))

    text = table("**refpca**, then its peers | Time | Peak | Error | Ratio | Goal", rows())
    _draw(ratios, chart)
    return text


def _cells(measured: Measured) -> list[str]:
    return [
        duration(measured.seconds),
        megabytes(measured.peak),
        "" if measured.error is None else f"{measured.error:.0e}",
    ]


def _draw(ratios: dict[str, list[tuple[float, float | None]]], path: Path) -> None:
    ax = Figure((9.5, 1.5 + 0.27 * len(ratios)), layout="constrained").subplots()
    first = [found[0][0] for found in ratios.values()]
    ax.barh(list(ratios), [ratio - 1 for ratio in first], left=1, color="#56B4E9", label="first peer in the table")
    others = [(ratio, row) for row, found in enumerate(ratios.values()) for ratio, _ in found[1:]]
    goals = [(found[0][1], row) for row, found in enumerate(ratios.values()) if found[0][1]]
    for points, style in [
        (others, {"marker": "o", "color": "#D55E00", "label": "other peers"}),
        (goals, {"marker": "|", "color": "black", "s": 150, "label": "goal for the first"}),
    ]:
        if points:
            ax.scatter(*zip(*points), zorder=3, **style)
    ax.axvline(1, color="black", linewidth=0.8)
    ax.set(xscale="log", xlabel="peer's time / refpca's time (right of 1, refpca is faster)", ylim=(len(ratios), -1))
    ax.xaxis.set_major_formatter("{x:g}")
    ax.grid(axis="x", which="both", alpha=0.25)
    ax.figure.legend(loc="outside upper center", ncols=3, frameon=False)
    path.parent.mkdir(exist_ok=True)
    ax.figure.savefig(path)
