"""Dates as amounts, so that they can have a colour bar."""

import re
from datetime import date, datetime

import numpy as np
from matplotlib import dates
from matplotlib.axis import Axis

from .._checks import is_missing
from ..equations.notation import Vector

ISO_DATE = re.compile(r"\d{4}-\d\d(?P<day>-\d\d([T ]\d\d:.*)?)?")


def as_days(values: Vector) -> Vector | None:
    """matplotlib's day numbers, with NaN for a missing date; or None if these values are not all dates."""
    if values.dtype.kind == "M":
        values = values.astype("datetime64[us]")  # the finest that Python's datetime holds
    elif values.dtype.kind not in "OU":
        return None
    moments = []
    for cell in values.tolist():
        moment = None if is_missing(cell) or cell == "" else _moment(cell)
        if moment is None and not (is_missing(cell) or cell == ""):
            return None
        moments.append(moment)
    first = next((moment for moment in moments if moment), None)
    if first is None:
        return None
    # The bar shows the clock of the first date's time zone.
    clock = [m.astimezone(first.tzinfo).replace(tzinfo=None) if m and m.tzinfo else m for m in moments]
    return np.asarray(dates.date2num(np.array(clock, dtype="datetime64[us]")))


def _moment(cell: object) -> datetime | None:
    """The moment that a date, a pandas period or ISO text such as 2024-03-01 names."""
    if isinstance(cell, datetime):
        return cell
    found = ISO_DATE.fullmatch(cell.isoformat() if isinstance(cell, date) else str(cell).strip())
    if found is None:
        return None
    text = found[0] if found["day"] else found[0] + "-01"
    # Python 3.10 reads neither the Z of universal time, nor a fraction of a second that has not 3 or 6 digits.
    text = re.sub(r"\.\d+", lambda fraction: fraction[0].ljust(7, "0")[:7], text).replace("Z", "+00:00")
    try:
        return datetime.fromisoformat(text)
    except ValueError:
        return None


def date_ticks(axis: Axis) -> None:
    """Ticks at round dates or times."""
    locator = dates.AutoDateLocator(tz="UTC", minticks=3, maxticks=8)
    formatter = dates.AutoDateFormatter(locator, tz="UTC")
    formatter.scaled |= {1 / 24: "%d %b %H:%M", 1 / (24 * 60): "%H:%M"}
    axis.set_major_locator(locator)
    axis.set_major_formatter(formatter)
