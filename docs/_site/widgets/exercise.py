"""A pencil problem whose answers are typed into the page."""

from refpca.teaching import Exercise, Question, check, exercise

from . import Reply
from .documents import document_html
from .markup import Html, folded, joined, status, tag

FIRST_STUDENT = "student 1"  # whose problem a page shows until the reader gives a name


def respond(kind: str, student: str, answers: dict[str, list[list[str]]] | None = None) -> Reply:
    """This student's problem or, given the typed cells of some questions, the verdict on each."""
    if not student.strip():
        raise ValueError("Type your name, or any other word, to get a problem of your own.")
    problem = exercise(student, kind=kind)
    if answers is None:
        return {"html": _problem(problem)}
    return {"verdicts": {letter: _verdict(problem, letter, cells) for letter, cells in answers.items()}}


def _verdict(problem: Exercise, letter: str, cells: list[list[str]]) -> dict[str, bool | str]:
    try:
        verdict = check(problem, letter, cells)
    except ValueError as unreadable:
        return {"right": False, "message": str(unreadable)}
    return {"right": verdict.right, "message": verdict.message}


def form(kind: str) -> Html:
    name = tag("label", "Your name ", tag("input", class_="student", value=FIRST_STUDENT, autocomplete="off"))
    fields = tag(
        "fieldset",
        tag("p", "Each name has its own problem. You may type fractions, such as 3/5, and rounded decimals."),
        tag("div", name, tag("button", "Get my problem"), class_="row"),
        tag("div", _problem(exercise(FIRST_STUDENT, kind=kind)), class_="problem"),
        disabled=True,
    )
    title = tag("p", "Work a problem, and have it checked", class_="live-title")
    return tag("form", title, fields, status(), class_="live live-exercise", data_kind=kind)


def _problem(problem: Exercise) -> Html:
    key = folded("Show the worked answers", document_html(problem.key))
    return joined([document_html(problem.given), *map(_question, problem.questions), key])


def _question(question: Question) -> Html:
    def box(row: str, column: str) -> Html:
        label = ", ".join(filter(None, [f"Answer {question.letter}", row, column]))
        return tag("td", tag("input", aria_label=label, autocomplete="off", autocapitalize="off"))

    header = tag("tr", tag("th"), *(tag("th", column) for column in question.columns))
    rows = [tag("tr", tag("th", row), *(box(row, column) for column in question.columns)) for row in question.rows]
    boxes = tag("table", tag("thead", header), tag("tbody", *rows))
    return tag(
        "div",
        tag("p", f"({question.letter}) {question.prompt}"),
        tag("div", boxes, tag("button", "Check", aria_label=f"Check {question.letter}"), class_="row"),
        tag("p", class_="verdict", role="status"),
        class_="question",
        data_letter=question.letter,
    )
