"""Turning a file that stores one sample a column."""

from refpca._names import listing
from refpca.io.columns import NO_NUMBERS, row_names_position
from refpca.io.header import is_ordered
from refpca.io.identifiers import is_axis, is_identifier
from refpca.io.raw import RawTable


def transposed(raw: RawTable, row_names: str | bool | None) -> tuple[RawTable, list[str] | None]:
    """A table with a row for each numeric column, and those columns' names. The first column may name the variables."""
    index = row_names_position(raw, row_names, set())
    if row_names is None and not raw.own and (index is None or raw.is_saved_index(index)):
        index = _axis_position(raw, index)
    words = [n for n in raw.filled if n != index and raw.is_label(n)]
    samples = [n for n in raw.filled if n != index and n not in words]
    if not samples:
        raise ValueError(NO_NUMBERS)
    note = "transposed" + (f", without the text columns {listing(raw.names[n] for n in words)}" if words else "")
    text = _take_text_rows(raw, samples)
    numbers = raw.as_variables(samples, can_leave_out=False).T
    header = None if index is None else raw.as_words(index)
    turned = RawTable(numbers, header, text, spelling=raw.spelling, notes=[*raw.notes, note])
    return turned, [raw.names[n] for n in samples] if raw.header else None


def _axis_position(raw: RawTable, saved_index: int | None) -> int | None:
    """The column of wavelengths, times or ids that comes before the samples. Without one, the saved index."""
    leading = next((n for n in raw.filled if n != saved_index), None)
    if leading is None or raw.is_label(leading):
        return saved_index
    column = raw.as_variables([leading], can_leave_out=False)[:, 0]
    if is_axis(raw.names[leading], column) or is_identifier(raw, leading, leading=True):
        return leading
    if is_ordered(column) and saved_index is None:
        raise ValueError(
            f"its first column, {raw.names[leading]!r}, could be wavelengths or a sample. "
            "Say which with `row_names=True` or `row_names=False`."
        )
    return saved_index


def _take_text_rows(raw: RawTable, samples: list[int]) -> dict[int, list[str]]:
    """The rows that hold words, such as each sample's class. They become missing values in `raw`."""
    if not all(n in raw.text for n in samples):
        return {}
    rows = enumerate(zip(*(raw.text[n] for n in samples)))
    text = {m: list(row) for m, row in rows if raw.spelling.is_text(row)}
    for n in samples:
        for m in text:
            raw.text[n][m] = ""
    return text
