"""Do the intervals and limits hold as often as they say? Simulations, where the truth is known."""

import numpy as np

import refpca
from refpca import PCA, PCR, PLS, Monitor, bootstrap

from .contest import table

TRIALS = 200


def _inside(interval: np.ndarray, truth: np.ndarray) -> float:
    return float(np.mean((interval[0] <= truth) & (truth <= interval[1])))


def _intervals(M: int) -> np.ndarray:
    """Six variables with eigenvalues 9, 4, 1, ...; the response follows the first three components, with noise."""
    random, lam = np.random.default_rng(M), np.array([9, 4, 1, 0.1, 0.1, 0.1])
    P = np.linalg.qr(random.normal(size=(6, 6)))[0]
    w, hits = P[:, :3] @ [1, -1, 0.5], []
    for seed in range(TRIALS):
        X = random.normal(size=(M + 50, 6)) * np.sqrt(lam) @ P.T
        y = X @ w + random.normal(size=M + 50)
        pcr, pca = bootstrap(PCR(3), X[:M], y[:M], random_state=seed), bootstrap(PCA(3), X[:M], random_state=seed)
        signs = np.sign((pca.model.loadings_ * P[:, :3]).sum(axis=0))
        pairs = [
            (pcr.coef_interval(), w),
            (pcr.prediction_interval(X[M:], covers="mean"), X[M:] @ w),
            (pcr.prediction_interval(X[M:]), y[M:]),
            (pca.eigenvalue_interval(), lam[:3]),
            (pca.loading_interval(), P[:, :3] * signs),
        ]
        hits.append([_inside(*pair) for pair in pairs])
    return np.mean(hits, axis=0)


def _false_alarms(M: int) -> np.ndarray:
    """200 variables: three normal scores, far above the noise."""
    random, rates = np.random.default_rng(M), []
    for _ in range(TRIALS):
        X = random.normal(size=(M + 500, 3)) * [3, 2, 1] @ random.normal(size=(3, 200))
        X += 0.1 * random.normal(size=X.shape)
        ours, textbook = (
            Monitor(PCA(3), q_method=q).fit(X[:M]).check(X[M:]) for q in ("cross-validated", "jackson-mudholkar")
        )
        rates.append([ours.t2_exceeded.mean(), ours.q_exceeded.mean(), textbook.q_exceeded.mean()])
    return np.mean(rates, axis=0)


def _selection_from_noise(seed: int) -> float:
    random = np.random.default_rng(seed)
    found = refpca.select_features(PLS(2), random.normal(size=(40, 2000)), random.normal(size=40))
    return found.rmse / found.baseline


def measure() -> str:
    sizes = (20, 50, 500)
    names = [
        "95% interval covers: a PCR coefficient",
        "95% interval covers: the mean prediction",
        "95% interval covers: a new measurement",
        "95% interval covers: an eigenvalue",
        "95% interval covers: a loading",
        "False alarms at 5%: T²",
        "False alarms at 5%: Q, cross-validated (the default)",
        "False alarms at 5%: Q, Jackson-Mudholkar",
    ]
    shares = np.transpose([[*_intervals(M), *_false_alarms(M)] for M in sizes])
    rows = ([name, *(f"{share:.1%}" for share in row)] for name, row in zip(names, shares))
    text = table(f"Mean of {TRIALS} simulations | " + " | ".join(f"{M} rows" for M in sizes), rows)
    ratios = list(map(_selection_from_noise, range(8)))
    line = (
        "`select_features` with a response of pure noise, 40 x 2,000, 8 seeds: the reported error is "
        f"{np.mean(ratios):.2f} times that of the mean ({min(ratios):.2f} to {max(ratios):.2f})."
    )
    print(line)
    return f"{text}\n\n{line}"
