"""Run the lessons and write their figures. Example: python -m tutorials nipals --format svg --out slides"""

import argparse
import os
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory

from ._course import UNDATED, lessons, run
from ._gallery import gallery

FIGURES = Path(__file__).parent.parent / "figures"


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m tutorials", description=__doc__)
    parser.add_argument("name", nargs="?", help="one lesson, such as 7, nipals or 07_nipals; its output is printed")
    parser.add_argument("--format", choices=UNDATED, default="png", help="the animation is always a GIF")
    parser.add_argument("--out", type=Path, default=FIGURES, help="the folder for the figures (default: figures/)")
    options, course = parser.parse_args(), lessons()
    wanted = options.name and Path(options.name).stem
    chosen = [one for one in course if wanted in (None, one.name, one.name[:2], one.name[3:], str(one.number))]
    if not chosen:
        parser.error(f"there is no lesson {options.name!r}. Choose from {', '.join(one.name for one in course)}.")
    ours = options.out.resolve() == FIGURES.resolve()
    if ours and options.format != "png":
        parser.error(f"figures/ holds the PNG files. Say where the {options.format} files go, as in --out slides.")
    try:
        options.out.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        parser.error(f"cannot make the folder {options.out}: {error.strerror}. Choose another --out.")

    os.environ["OPENBLAS_NUM_THREADS"] = "1"  # for the workers, which already fill the cores
    with TemporaryDirectory(prefix=".new-", dir=options.out) as folder:  # so that a failed run changes nothing
        with ProcessPoolExecutor(min(len(chosen), os.cpu_count() or 1, 4), get_context("spawn")) as pool:
            results = pool.map(partial(run, out=Path(folder), format=options.format), chosen)
            for lesson, outputs in zip(chosen, results):
                print("".join(output.text for output in outputs) if wanted else "", end="")
                print(f"{lesson.name}: {', '.join(lesson.figures(options.format))}", flush=True)
        for file in Path(folder).iterdir():
            file.replace(options.out / file.name)
    if ours:  # another folder is the user's, and nothing else in it is touched
        (FIGURES / "README.md").write_text(gallery(course), encoding="utf-8", newline="\n")
        current = {file for lesson in course for file in lesson.figures()}
        for file in FIGURES.iterdir():
            if file.suffix in (".png", ".gif") and file.name not in current:
                file.unlink()


if __name__ == "__main__":
    main()
