"""refpca explain and refpca exercise. Only the document goes to standard output, so it can be saved."""

from argparse import Namespace
from typing import Any

from .. import teaching
from . import inputs
from .terminal import say


def explain(args: Namespace) -> None:
    if args.method == "pcr" and not args.response:
        raise ValueError("To explain PCR, name the column to predict with --response.")
    table = inputs.read(args, aside=True)
    y = inputs.response(table, args.response) if args.response else None
    if y is not None and y.dtype.kind == "U":
        raise ValueError("PCR is explained for numbers, and this --response holds classes. Choose another.")
    method = {"method": args.method} if args.method else {}
    _show(teaching.explain(table, y, layout=args.layout, **method, **inputs.settings(args)), args.format)


def exercise(args: Namespace) -> None:
    sheets = map(teaching.exercise, args.students)
    _show(
        teaching.Document([block for sheet in sheets for block in (sheet.key if args.key else sheet).blocks]),
        args.format,
    )


def _show(document: Any, form: str) -> None:
    say(document if form == "text" else getattr(document, f"to_{form}")())
