"""refpca components."""

from argparse import Namespace

from .._names import component_names
from ..validation import count_components
from . import inputs
from .outputs import results
from .terminal import progress, say


def components(args: Namespace) -> None:
    options = {"share": args.share, "max_components": args.max_components, "folds": args.cv, "random_state": args.seed}
    counts = count_components(inputs.read(args), progress=progress("Counting"), **options, **inputs.settings(args))
    say(counts)
    if args.out:
        with results(args) as out:
            names = component_names(len(counts.eigenvalues))
            out.table("thresholds", {"eigenvalue": counts.eigenvalues, **counts.thresholds}, names)
            out.table("cross-validation", {"RMS error": counts.cv_error}, range(len(counts.cv_error)))
            out.plot("components", "component_counts", counts)
