"""The README of the figures' folder."""

from itertools import groupby

from ._course import Lesson

HEAD = """# Figures

`python -m tutorials` draws these from the lessons and writes this page. For slides, add `--format svg` or
`--format pdf`, and `--out FOLDER`. With `--format ipynb` it writes each lesson as a notebook, with and without answers.
A figure that illustrates one of the four documents names the place in brackets:

| Short name | Document |
|---|---|
| Slides | Adam Day, *Principal Component Analysis* |
| Intro | Eigenvector Research wiki, *Advanced Preprocessing: Introduction* |
| sneer | sneer documentation, *Preprocessing* |
| Lecture | *Principal Component Regression Analysis* (lecture slides) |"""


def gallery(course: list[Lesson]) -> str:
    parts = [HEAD]
    for week, members in groupby(course, lambda lesson: lesson.week):
        parts.append(f"## {week}")
        for lesson in members:
            parts.append(f"### [{lesson.number}. {lesson.title}](../tutorials/{lesson.path.name})")
            for file, figure in lesson.figures().items():
                parts.append(f"![{figure.caption}]({file})")
                parts.append(f"{figure.caption} *({figure.source})*" if figure.source else figure.caption)
    return "\n\n".join(parts) + "\n"
