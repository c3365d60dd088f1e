"""The written pages, with their links into the repository turned into links within the site."""

import re
import shutil
from pathlib import Path

from . import DOCS, ROOT

OUTSIDE = re.compile(r"(?<=\]\()\.\./([^)#\s]*)")
MOVED = {"README.md": "index.md", "figures/README.md": "gallery.md", "tutorials": "course.md"}


def write(source: Path, generated: dict[str, str]) -> None:
    """Fill Sphinx's source folder."""
    for name, text in generated.items():
        (source / name).parent.mkdir(exist_ok=True)
        (source / name).write_text(text, encoding="utf-8")
    for file in DOCS.glob("*.png"):
        shutil.copy(file, source)
    gallery = re.sub(r"\]\((?=\d\d_)", "](../figures/", (ROOT / "figures/README.md").read_text(encoding="utf-8"))
    written = {file.name: file.read_text(encoding="utf-8") for file in DOCS.glob("*.md")}
    for name, text in (written | {"gallery.md": gallery}).items():
        (source / name).write_text(OUTSIDE.sub(lambda link: _target(link[1], source), text), encoding="utf-8")


def _target(path: str, source: Path) -> str:
    if lesson := re.fullmatch(r"tutorials/(\d\d_\w+)\.py", path):
        return f"lessons/{lesson[1]}.md"
    if module := re.fullmatch(r"refpca/equations/?(?:(\w+)\.py)?", path):
        return f"equations/{module[1]}.md" if module[1] not in (None, "notation") else "equations/index.md"
    if path.rstrip("/") in MOVED:
        return MOVED[path.rstrip("/")]
    copy = source / "files" / path  # a picture, or a file to download
    copy.parent.mkdir(parents=True, exist_ok=True)
    shutil.copy(ROOT / path, copy)
    return f"files/{path}"
