"""The form of "Your own data". Each field has the name of the option that it sets, as refpca's messages give it."""

import csv
import re

from refpca import datasets

from .markup import Html, folded, status, tag

MOST_MEGABYTES = 20
TOO_LARGE = (
    f"This table is larger than {MOST_MEGABYTES} MB, which is too much for a web page. Install refpca, and run this "
    "command, which takes a table of any size: refpca fit yours.csv --out results"
)
Setting = str | bool | int | list[str]

# A field with choices maps each text to its value. The first is the default.
CHOICES: dict[str, dict[str, Setting | None]] = {
    "header": {"guess": None, "True": True, "False": False},
    "delimiter": {"guess": None, "comma": ",", "semicolon": ";", "tab": "\t", "spaces": " ", "bar": "|"},
    "decimal": {"guess": None, "point": ".", "comma": ","},
    "transpose": {"False": None, "True": True},
}
LISTS = ("label", "exclude", "columns", "indicators", "missing")
COUNTS = ("skip_rows", "skip_footer")
HINTS = {
    "label": "columns that describe the samples; they can colour the plot",
    "exclude": "columns to leave out",
    "columns": "use only these columns",
    "indicators": "text columns to use as 0/1 variables",
    "row_names": "the column that names the rows, or False",
    "missing": "other spellings of a missing value",
    "header": "does the first line name the columns?",
    "delimiter": "the mark between cells",
    "decimal": "the mark within a number",
    "skip_rows": "lines above the table",
    "skip_footer": "lines below the table",
    "transpose": "is each sample a column?",
    "encoding": "such as cp1252 or utf-16",
}
SCALES = {"none": "Only centre", "sd": 'Autoscale: scale="sd"'}
GAPS = {"ask": "Tell me", "drop": "Leave out their rows", "skip": "Skip them, with NIPALS"}


def form() -> Html:
    source = [
        tag("label", "Choose a CSV or text file, or drop one on this page", tag("input", type="file"), class_="drop"),
        tag("label", "Or paste a table, such as cells copied from a spreadsheet", tag("textarea", rows=5, wrap="off")),
    ]
    model = [
        tag("label", "Scaling", _select("scale", SCALES)),
        tag("label", "Components to keep", tag("input", name="n_components", placeholder="up to 10")),
        tag("label", "If cells are missing", _select("gaps", GAPS)),
    ]
    reading = [
        tag("p", "Put commas between several names, and double quotes around a name that has a comma in it."),
        tag("div", *map(_reading_field, HINTS), class_="fields"),
    ]
    buttons = [tag("button", "Analyse"), tag("button", "Try the iris flowers", type="button", class_="example")]
    fields = tag(
        "fieldset",
        *source,
        tag("div", *model, class_="fields"),
        folded("How to read the table", *reading, class_="reading"),
        tag("div", *buttons, class_="row"),
        disabled=True,
    )
    return tag(
        "form",
        fields,
        status(),
        tag("div", class_="results"),
        class_="live live-own-data",
        data_most_bytes=MOST_MEGABYTES * 10**6,
        data_too_large=TOO_LARGE,
        data_example=datasets.path("iris").read_text(encoding="utf-8"),
    )


def _select(name: str, options: dict[str, str]) -> Html:
    return tag("select", *(tag("option", text, value=value) for value, text in options.items()), name=name)


def _reading_field(name: str) -> Html:
    box = tag("input", name=name, autocapitalize="off")
    field = _select(name, {text: text for text in CHOICES[name]}) if name in CHOICES else box
    return tag("label", tag("span", tag("code", name), " ", tag("span", HINTS[name], class_="hint")), field)


def reading_options(settings: dict[str, str]) -> dict[str, Setting]:
    """The arguments for read_table, from the fields that were filled in."""
    values = {name: _value(name, text) for name in HINTS if (text := settings.get(name, "").strip())}
    return {name: value for name, value in values.items() if value is not None}


def _value(name: str, text: str) -> Setting | None:
    if name in CHOICES:
        return CHOICES[name][text]
    if name in LISTS:
        as_in_message = re.fullmatch(r"""\[((["']).*\2)\]""", text)  # such as ["a", "b"]
        line, quote = as_in_message.groups() if as_in_message else (text, '"')
        [items] = csv.reader([line], quotechar=quote, skipinitialspace=True)
        return [item.strip() for item in items if item.strip()]
    if name in COUNTS:
        return whole_number(f"`{name}`", text)
    return {"True": True, "False": False}.get(text.capitalize(), text.strip('"'))


def whole_number(field: str, text: str) -> int:
    if not text.isdecimal():
        raise ValueError(f"{field} is {text!r}. Type a whole number, such as 2, or leave the field empty.")
    return int(text)
