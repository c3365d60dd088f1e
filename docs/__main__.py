"""`python -m docs` runs the lessons and builds the site in site/. It needs the `docs` extra and no network."""

import os
import shutil
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory

from sphinx.cmd.build import build_main

from tutorials._course import lessons

from ._site import DOCS, ROOT, course, equation_index, pages


def main() -> int:
    os.environ["OPENBLAS_NUM_THREADS"] = "1"  # for the workers, which already fill the cores
    site = ROOT / "site"
    with TemporaryDirectory() as folder:
        source, built = Path(folder, "source"), Path(folder, "built")
        (source / "lessons").mkdir(parents=True)
        with ProcessPoolExecutor(min(os.cpu_count() or 1, 4), get_context("spawn")) as pool:
            uses = list(pool.map(partial(course.write_lesson, folder=source / "lessons"), lessons()))
        generated = {"course.md": course.overview(lessons()), **equation_index.pages(list(zip(lessons(), uses)))}
        pages.write(source, generated)
        options = ["--fail-on-warning", "--quiet", "--conf-dir", str(DOCS), "--doctree-dir", str(Path(folder, "trees"))]
        if failed := build_main([*options, str(source), str(built)]):
            return failed
        shutil.rmtree(site, ignore_errors=True)
        shutil.move(built, site)
    print(f"Open {site / 'index.html'}")
    return 0


if __name__ == "__main__":
    raise SystemExit(main())
