"""The written pages, with their links into the repository turned into links within the site."""

import re
import shutil
from pathlib import Path

from . import DOCS, ROOT

OUTSIDE = re.compile(r"\[([^][]*)\]\(\.\./([^)#\s]*)(#[^)]*)?\)")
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
        (source / name).write_text(OUTSIDE.sub(lambda link: _relinked(link, source), text), encoding="utf-8")


def _relinked(link: re.Match[str], source: Path) -> str:
    text, path, anchor = link.groups("")
    target = _target(path, source)
    return f"[{text}]({target}{anchor})" if target else text


def _target(path: str, source: Path) -> str | None:
    """Where the site has this file of the repository. It has no page for a folder of code."""
    if lesson := re.fullmatch(r"tutorials/(\d\d_\w+)\.py", path):
        return f"lessons/{lesson[1]}.md"
    if module := re.fullmatch(r"refpca/equations/?(?:(\w+)\.py)?", path):
        return f"equations/{module[1]}.md" if module[1] not in (None, "notation") else "equations/index.md"
    if path.rstrip("/") in MOVED:
        return MOVED[path.rstrip("/")]
    if (ROOT / path).is_dir():
        return None
    copy = source / "files" / path  # a picture, or a file to download
    copy.parent.mkdir(parents=True, exist_ok=True)
    shutil.copy(ROOT / path, copy)
    return f"files/{path}"
