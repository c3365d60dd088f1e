"""Importing a package's names on first use, so that a program loads only what it needs."""

import sys
from importlib import import_module
from typing import Any


def first_use(package: str, name: str, homes: dict[str, str]) -> Any:
    """The `name` that a package exports from one of its modules. A name that is its own home is a subpackage."""
    if name not in homes:
        raise AttributeError(f"module {package!r} has no attribute {name!r}")
    home = import_module(f".{homes[name]}", package)
    value = home if homes[name] == name else getattr(home, name)
    setattr(sys.modules[package], name, value)
    return value
