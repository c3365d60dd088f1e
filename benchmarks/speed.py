"""The table and the chart of the contests."""

from collections.abc import Iterator
from pathlib import Path

from matplotlib.figure import Figure

from .contest import Measured, Peer, duration, megabytes, run, table
from .contests import GROUPS

WRONG = 0.01  # a relative error in an eigenvalue


def measure(groups: list[str], chart: Path) -> str:
    ratios: dict[str, list[tuple[float, float | None]]] = {}

    def rows() -> Iterator[list[str]]:
        for contest in (contest for name in groups for contest in GROUPS[name]()):
            ours, *theirs = run(contest)
            yield [contest.name, duration(ours.seconds), megabytes(ours.peak), _against(contest.peers, theirs, ours)]
            ratios[contest.name] = [
                (measured.seconds / ours.seconds, peer.target)
                for peer, measured in zip(contest.peers, theirs)
                if not peer.name.startswith("floor")
            ]

    text = table("Work | Time | Peak | The peer's time over ours (and the goal)", rows())
    _draw(ratios, chart)
    return text


def _against(peers: list[Peer], theirs: list[Measured], ours: Measured) -> str:
    parts = []
    for peer, measured in zip(peers, theirs):
        ratio = measured.seconds / ours.seconds
        goal = "" if peer.target is None else f" ({peer.target:.2g}{', missed' * (ratio < peer.target)})"
        is_wrong = peer.agrees_to is None and (measured.error or 0) > WRONG
        remark = f", but {min(measured.error, 1):.0%} off" if is_wrong else ""
        parts.append(f"{peer.name} **{ratio:.{2 if ratio < 10 else 0}f}**{goal}{remark}")
    return "; ".join(parts)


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
