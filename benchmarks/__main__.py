"""python -m benchmarks [PART ...]: with no part, everything but the run on a file of several GB."""

import argparse
import logging
import re
from importlib import import_module
from pathlib import Path

from . import speed
from .contests import GROUPS

DOCS = Path(__file__).parent.parent / "docs"
PARTS = ["speed", "solvers", "growth", "accuracy", "coverage", "large"]
IN_THE_DOCS = ["speed", "accuracy", "coverage", "large"]


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks", description=__doc__)
    parser.add_argument(
        "parts", nargs="*", metavar="PART", help=f"{', '.join(PARTS)}; or of speed: {', '.join(GROUPS)}"
    )
    parser.add_argument("--docs", action="store_true", help="put the tables and the chart into docs/")
    args = parser.parse_args()
    if unknown := set(args.parts) - {*PARTS, *(() if args.docs else GROUPS)}:
        parser.error(f"no such part{' with --docs' * args.docs}: {', '.join(unknown)}")
    logging.getLogger("refpca").setLevel(logging.ERROR)
    chart = (DOCS if args.docs else Path("build")) / "performance.png"
    if groups := [part for part in args.parts if part in GROUPS]:
        speed.measure(groups, chart)
    for part in (part for part in args.parts or PARTS[:-1] if part in PARTS):
        text = (
            speed.measure(list(GROUPS), chart) if part == "speed" else import_module(f".{part}", __package__).measure()
        )
        if args.docs and part in IN_THE_DOCS:
            page = DOCS / "performance.md"
            before, _, after = re.split(f"(?s)(?<=<!-- {part} -->)(.*?)(?=<!-- end -->)", page.read_text("utf-8"))
            page.write_text(f"{before}\n\n{text}\n\n{after}", "utf-8")


main()
