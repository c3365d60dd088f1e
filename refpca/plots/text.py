"""Users' text on a plot: it stays text, and it fits."""

from collections.abc import Sequence

from matplotlib import font_manager, rcParams

from .._names import label_text


def plain(name: object, most: int = 28) -> str:
    """A name that is never read as mathematics, with at most `most` characters, all of which the font has."""
    text = "".join(map(_drawable, " ".join(label_text(name).split())))
    if len(text) > most:  # names in a series often differ only at the end
        text = text[: most // 2] + "…" + text[1 - most // 2 :]
    return text.replace("$", r"\$")


def listed(names: Sequence[str], most: int = 3) -> str:
    """The first few of these names, and how many more there are."""
    return ", ".join(map(plain, names[:most])) + (f" and {len(names) - most:,} more" if len(names) > most else "")


def _drawable(character: str) -> str:
    """The character, or its code if it would be drawn as an empty box."""
    paths = (font_manager.findfont(font_manager.FontProperties(family=[name])) for name in rcParams["font.family"])
    if " " <= character <= "~" or any(font_manager.get_font(path).get_char_index(ord(character)) for path in paths):
        return character
    return character.encode("unicode_escape").decode()
