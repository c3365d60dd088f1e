"""The live parts of a page. This package runs at build time, for the still page, and in the browser under Pyodide.

So it may import only the standard library, NumPy, latex2mathml, refpca without its plots, and tutorials.live.
"""

import json
from importlib import import_module
from typing import TypedDict


class Reply(TypedDict, total=False):
    html: str
    error: str
    printed: str
    files: dict[str, str]


def respond(widget: str, request: str) -> str:
    """The reply of a module's `respond` to the page. Both are JSON, and the request's keys name its arguments."""
    reply: Reply
    try:
        reply = import_module(f".{widget}", __name__).respond(**json.loads(request))
    except ValueError as error:
        reply = {"error": str(error)}
    return json.dumps(reply)
