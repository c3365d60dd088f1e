"""Steps that calibrate on training rows (`fit`), apply to any rows (`transform`) and, where they can, invert.

Give them to a model as `steps=[...]`, and they are calibrated and stored with it.
"""

from typing import TYPE_CHECKING

from .._lazy import first_use

if TYPE_CHECKING:
    from .columnwise import Center, DropLowVariance, DropOutlierColumns, KeepColumns, Scale, scale
    from .filling import FillMissing
    from .logarithm import Log
    from .rowwise import SNV, ProjectOut, SavitzkyGolay, UnitLength
    from .step import Step

_HOMES = {
    **dict.fromkeys(["Center", "DropLowVariance", "DropOutlierColumns", "KeepColumns", "Scale", "scale"], "columnwise"),
    "FillMissing": "filling",
    "Log": "logarithm",
    **dict.fromkeys(["SNV", "ProjectOut", "SavitzkyGolay", "UnitLength"], "rowwise"),
    "Step": "step",
}
__all__ = [
    "SNV",
    "Center",
    "DropLowVariance",
    "DropOutlierColumns",
    "FillMissing",
    "KeepColumns",
    "Log",
    "ProjectOut",
    "SavitzkyGolay",
    "Scale",
    "Step",
    "UnitLength",
    "scale",
]


def __getattr__(name: str) -> object:
    return first_use(__name__, name, _HOMES)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
