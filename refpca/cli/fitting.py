"""refpca fit, for a PCA or principal coordinates."""

from argparse import Namespace
from typing import Any

import numpy as np

from .._names import component_names
from ..io.saved import save
from ..io.table import Table
from ..models.coordinates import PrincipalCoordinates
from ..models.pca import PCA
from ..monitoring import Monitor
from ..validation import bootstrap
from . import inputs
from .applying import write_check, write_scores
from .outputs import Results, results
from .predicting import fit_regression
from .terminal import progress, say


def fit(args: Namespace) -> None:
    if args.response:
        inputs.refuse_options(args, "monitor q_method distances", "is for a PCA. Leave it out, or drop --response.")
        return fit_regression(args)
    inputs.refuse_options(args, "method classes test choose group_repeats select", "needs --response NAME.")
    inputs.refuse_options(args, "cv", "needs --response NAME. To cross-validate a PCA, use: refpca components.")
    if args.monitor is None:
        inputs.refuse_options(args, "q_method groups", "needs --monitor.")
    with results(args) as out:
        table = inputs.read(args, labels=[args.groups] if args.groups else [])
        (_fit_coordinates if args.distances else _fit_pca)(args, table, out)


def _fit_coordinates(args: Namespace, table: Table, out: Results) -> None:
    inputs.refuse_options(args, "monitor bootstrap", "does not apply to distances. Leave it out.")
    model = inputs.build(PrincipalCoordinates, args, "distances, which are not preprocessed").fit(table)
    say(model)
    save(model, out.folder / "model.npz")
    _write_eigenvalues(model, out, {})
    write_scores(model, args, table, out)


def _fit_pca(args: Namespace, table: Table, out: Results) -> None:
    model = inputs.build(PCA, args, "a PCA")
    if args.monitor is not None:
        if args.components is None:
            raise ValueError("--monitor needs --components H. To choose H, use: refpca components.")
        model = Monitor(model, confidence=args.monitor, q_method=args.q_method or Monitor.q_method)
    grouping = {"groups": table[args.groups]} if args.groups else {}
    pca = getattr(model.fit(table, **grouping), "pca_", model)
    say(pca)
    save(model, out.folder / "model.npz")
    names, intervals = component_names(pca.n_components_), {}
    out.table("loadings", dict(zip(names, pca.loadings_.T)), pca.variable_names_)
    if args.bootstrap is not None:
        ensemble = bootstrap(
            pca, table, **grouping, n_resamples=args.bootstrap, random_state=args.seed, progress=progress("Bootstrap")
        )
        say(ensemble)
        save(ensemble, out.folder / "bootstrap.npz")
        intervals = dict(zip(("low", "high"), ensemble.eigenvalue_interval()))
        low, high = ensemble.loading_interval()
        ends = {f"{name} {end}": P[:, a] for a, name in enumerate(names) for end, P in (("low", low), ("high", high))}
        out.table("loading-intervals", ends, pca.variable_names_)
    _write_eigenvalues(pca, out, intervals)
    write_scores(pca, args, table, out)
    out.plot("loadings", "loadings", pca)
    if pca.n_components_ > 1:
        out.plot("biplot", "biplot", pca, table, **inputs.colouring(args, table))
    if isinstance(model, Monitor):
        say(model)
        write_check(model, table, out, calibration=True)


def _write_eigenvalues(model: Any, out: Results, intervals: dict[str, Any]) -> None:
    shares = model.explained_variance_ratio_
    columns = {"eigenvalue": model.eigenvalues_, "share": shares, "cumulative": np.cumsum(shares)}
    out.table("eigenvalues", columns | intervals, component_names(len(shares)))
    out.plot("scree", "scree", model)
