"""`refpca fit` on files of 4 GB, with the process's allocated memory capped at a tenth of that. Linux only."""

import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np

import refpca

from .contest import duration, megabytes, table, traced

SIZE, N, CAP = 4 * 10**9, 100, 4 * 10**8


def _cap() -> None:
    """Counts the interpreter, NumPy's buffers and matplotlib too, but not a read-only mapped file."""
    resource.setrlimit(resource.RLIMIT_DATA, (CAP, CAP))


def _rows(folder: Path) -> Iterator[list[str]]:
    random, path = np.random.default_rng(0), folder / "X.npy"
    mix = np.linalg.qr(random.standard_normal((N, N)))[0]
    for name, dtype, sizes in [
        ("float32", "f4", np.logspace(0, -1, N)),
        ("float64, ill-conditioned", "f8", np.logspace(0, -6, N)),
    ]:
        M, block = (
            SIZE // N // np.dtype(dtype).itemsize,
            (random.standard_normal((10**5, N)) * sizes @ mix + 100).astype(dtype),
        )
        X = np.lib.format.open_memmap(path, "w+", dtype, (M, N))
        X.reshape(-1, *block.shape)[:] = block  # repeats of one block, so that the truth is cheap
        del X
        shifted = block.astype(float) - 100
        truth = np.linalg.svd(shifted - shifted.mean(axis=0), compute_uv=False) ** 2 * (M / len(block)) / (M - 1)

        start = time.perf_counter()
        pca, peak = traced(lambda: refpca.PCA().fit(np.load(path, mmap_mode="r")))
        seconds, error = time.perf_counter() - start, np.abs(pca.eigenvalues_ / truth - 1).max()
        command = [sys.executable, "-m", "refpca", "fit", str(path), "--components", "2", "--out", str(folder / "out")]
        start = time.perf_counter()
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL, preexec_fn=_cap)
        yield [
            f"{M:,} x {N}, {name}",
            pca.solver_,
            duration(seconds),
            megabytes(peak),
            f"{error:.0e}",
            duration(time.perf_counter() - start),
        ]


def measure() -> str:
    with tempfile.TemporaryDirectory() as folder:
        header = (
            "4 GB file | Solver | Fit, all components | Peak | Error | `refpca fit --components 2`, capped at 400 MB"
        )
        return table(header, _rows(Path(folder)))
