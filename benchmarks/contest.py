"""Timing contestants in turns, after checking that they agree."""

import statistics
import time
import tracemalloc
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any

import numpy as np

Work = Callable[[], Any]
PAUSE = 0.2  # seconds: NumPy's and SciPy's thread pools keep spinning after a call


@dataclass
class Peer:
    name: str
    work: Work
    target: float | None = None  # the least ratio of its time to ours that we aim for
    agrees_to: float | None = 1e-6  # None if it is approximate by design, or gives no answer


@dataclass
class Contest:
    """Each piece of work returns its answer. Without an independent `truth`, the first peer's answer stands in."""

    name: str
    ours: Work
    peers: list[Peer] = field(default_factory=list)
    truth: Any = None
    each_entry: bool = False  # judge each entry against itself, as for eigenvalues, and not against the largest
    agrees_to: float = 1e-8
    in_process: bool = True


@dataclass
class Measured:
    seconds: float
    peak: int | None
    error: float | None


def run(contest: Contest) -> list[Measured]:
    """Ours, then each peer."""
    works = [contest.ours, *(peer.work for peer in contest.peers)]
    answers, peaks = zip(*map(traced, works))
    truth = answers[1] if contest.truth is None else contest.truth
    errors = [_error(answer, truth, contest.each_entry) for answer in answers]
    for error, allowed in zip(errors, [contest.agrees_to, *(peer.agrees_to for peer in contest.peers)]):
        if allowed is not None and error is not None and not error <= allowed:
            raise SystemExit(f"{contest.name}: the answers disagree, with errors {errors}")
    if contest.truth is None:
        errors[1] = None
    return [Measured(s, peak if contest.in_process else None, e) for s, peak, e in zip(in_turns(works), peaks, errors)]


def in_turns(works: list[Work], rounds: int = 7) -> list[float]:
    """The median time of each. A turn repeats short work for 0.1 s, and work that is slow gets three rounds."""
    times: list[list[float]] = [[] for _ in works]
    for turn in range(rounds):
        for work, seconds in zip(works, times):
            if turn >= 3 and seconds[-1] > 1:
                continue
            time.sleep(PAUSE)
            start, calls = time.perf_counter(), 0
            while (elapsed := time.perf_counter() - start) < 0.1 or not calls:
                work()
                calls += 1
            seconds.append(elapsed / calls)
    return [statistics.median(seconds) for seconds in times]


def traced(work: Work) -> tuple[Any, int]:
    """The answer, and the most memory that Python and NumPy held at once for it."""
    tracemalloc.start()
    answer = work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return answer, peak


def _error(answer: Any, truth: Any, each_entry: bool) -> float | None:
    if answer is None:
        return None
    answer, truth = np.nan_to_num(np.ravel(answer)), np.nan_to_num(np.ravel(truth))
    return float(np.max(np.abs(answer[: len(truth)] - truth) / (np.abs(truth) if each_entry else np.abs(truth).max())))


def duration(seconds: float) -> str:
    return (
        f"{seconds:.2f} s"
        if seconds >= 0.9995
        else f"{seconds * 1e3:.3g} ms"
        if seconds >= 1e-3
        else f"{seconds * 1e6:.0f} µs"
    )


def megabytes(size: int | None) -> str:
    return "" if size is None else f"{size / 1e6:,.{0 if size >= 1e7 else 1 if size >= 1e5 else 2}f} MB"


def table(header: str, rows: Iterable[Iterable[object]]) -> str:
    """A Markdown table, printed row by row as it is measured."""
    lines = [f"| {header} |", "|" + "---|" * (header.count("|") + 1)]
    print("\n" + "\n".join(lines))
    for row in rows:
        lines.append("| " + " | ".join(map(str, row)) + " |")
        print(lines[-1], flush=True)
    return "\n".join(lines)
