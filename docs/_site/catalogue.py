"""Which equations there are, and where the site shows each."""

import inspect
from types import FunctionType, ModuleType

from refpca import equations

# The documents' modules in reading order. Any other follows them, by its name.
ORDER = "mean centering standard_deviation scaling covariance eigen projection reconstruction nipals least_squares pcr"


def equations_of(package: ModuleType) -> list[FunctionType]:
    """The equations that are written in this package's own files, in the order of ORDER and then of each file."""
    own = [
        function
        for _, function in inspect.getmembers(package, inspect.isfunction)
        if function.__module__.rpartition(".")[0] == package.__name__
    ]

    def place(function: FunctionType) -> tuple[int, str, int]:
        module, order = function.__module__.rpartition(".")[2], ORDER.split() if package is equations else []
        return [*order, module].index(module), module, function.__code__.co_firstlineno

    return sorted(own, key=place)


def all_equations() -> list[FunctionType]:
    return equations_of(equations) + equations_of(equations.beyond)


def page_of(equation: FunctionType) -> str:
    """Such as equations/beyond/pls, without an ending."""
    return equation.__module__.removeprefix("refpca.").replace(".", "/")


def address_of(equation: FunctionType) -> str:
    """From the top of the site. Sphinx writes an anchor with hyphens."""
    return f"{page_of(equation)}.html#{equation.__name__.replace('_', '-')}"
