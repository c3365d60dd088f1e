"""Every figure of the course on one page."""

from itertools import groupby

from tutorials._gallery import HEAD

from .course import Run
from .pictures import anchor, picture
from .widgets.markup import tag


def pages(runs: list[Run]) -> dict[str, str]:
    parts = [HEAD]
    for week, members in groupby(runs, lambda run: run.lesson.week):
        parts.append(f"## {week}")
        for lesson, outputs, _ in members:
            parts.append(f"### [{lesson.number}. {lesson.title}](lessons/{lesson.name}.md)")
            for cell, output in zip(lesson.cells, outputs):
                if figure := cell.figure:
                    code = tag("a", "Its code, in the lesson", href=f"lessons/{lesson.name}.html#{anchor(figure)}")
                    source = f"*({figure.source})*" if figure.source else ""
                    parts.append(picture(figure, output.figures, "figures", code, note=source))
    return {"gallery.md": "\n\n".join(parts) + "\n"}
