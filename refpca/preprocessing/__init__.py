"""Steps that calibrate on training rows (`fit`), apply to any rows (`transform`) and, where they can, invert.

Give them to a model as `steps=[...]`, and they are calibrated and stored with it.
"""

from .columnwise import Center, DropLowVariance, DropOutlierColumns, KeepColumns, Scale, scale
from .filling import FillMissing
from .logarithm import Log
from .rowwise import SNV, ProjectOut, SavitzkyGolay, UnitLength
from .step import Step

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
