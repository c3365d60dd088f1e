"""The steps of a build, in order."""

import os
import shutil
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory

from sphinx.cmd.build import build_main

from tutorials._course import lessons
from tutorials._notebooks import write_notebooks

from . import DOCS, api, course, equation_index, gallery, pages, runtime
from .catalogue import address_of
from .course import Run
from .widgets import figure_form, own_data_form

MOST_WORKERS = 4


def run_lessons(folder: Path) -> list[Run]:
    """Run every lesson, and keep its figures in this new folder."""
    folder.mkdir()
    os.environ["OPENBLAS_NUM_THREADS"] = "1"  # for the workers, which already fill the cores
    with ProcessPoolExecutor(min(os.cpu_count() or 1, MOST_WORKERS), get_context("spawn")) as pool:
        return list(pool.map(partial(course.traced_run, folder=folder), lessons()))


def build(site: Path, runs: list[Run], downloads: Path | None) -> int:
    """Write the site, which is still if there are no `downloads`. Returns Sphinx's exit status."""
    with TemporaryDirectory() as folder:
        source, trees = Path(folder, "source"), Path(folder, "trees")
        wheel = runtime.build_wheel(source)
        generated = {**course.pages(runs), **gallery.pages(runs), **equation_index.pages(runs), **api.pages()}
        inserted = {
            "<!-- wheel -->": f"**[Download {wheel.name}]({wheel.name})**",
            "refpca-VERSION-py3-none-any.whl": wheel.name,
            "<!-- form -->": pages.raw(own_data_form.form()),
            "<!-- live: drag_points -->": pages.raw(figure_form.form("drag_points", address_of)),
        }
        pages.write(source, generated, inserted)
        for run in runs:
            write_notebooks(run.lesson, source / "lessons")
        options = ["--fail-on-warning", "--quiet", "--conf-dir", str(DOCS), "--doctree-dir", str(trees)]
        if failed := build_main([*options, *(["--tag", "live"] if downloads else []), str(source), str(site)]):
            return failed
        (site / "figures").mkdir()
        for file in (file for run in runs for output in run.outputs for file in output.figures):
            shutil.copy(file, site / "figures")
        if downloads:
            runtime.write(site, downloads, wheel)
    return 0
