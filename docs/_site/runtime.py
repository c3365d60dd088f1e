"""What the site carries so that it needs no other host: the wheel, Python for the browser, and a math font."""

import hashlib
import json
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZIP_DEFLATED, ZipFile

from . import ROOT, SITE_CODE

# The platform of the Pyodide in package.json, as its pyodide-lock.json gives it.
PYODIDE_PLATFORM = ("--platform", "pyemscripten_2026_0_wasm32", "--python-version", "3.14")
PINS = ("package.json", "package-lock.json", "browser-requirements.txt")
# Scripts get the ending .js, since some web servers do not know .mjs.
PYODIDE_FILES = {
    "pyodide.mjs": "pyodide.js",
    "pyodide.asm.mjs": "pyodide.asm.js",
    "pyodide.asm.wasm": "pyodide.asm.wasm",
    "python_stdlib.zip": "python_stdlib.zip",
    "pyodide-lock.json": "pyodide-lock.json",
}
OWN_CODE = ("docs/_site/__init__.py", "docs/_site/widgets/*.py", "tutorials/__init__.py", "tutorials/live/*.py")
NOTICE = """This folder lets Python run in the browser. Besides refpca it holds:

- Pyodide {version}, under the Mozilla Public License 2.0. Two files have another ending, and bytecode has been added
  to python_stdlib.zip. It contains CPython, under the Python Software Foundation License. Source: {homepage}
- NumPy and latex2mathml, in packages.zip. Their terms are in the .dist-info folders of that file.
"""


class Unavailable(Exception):
    """The files cannot be fetched, for the reason given."""


def build_wheel(folder: Path) -> Path:
    command = [sys.executable, "-m", "hatchling", "build", "--target", "wheel", "--directory", str(folder)]
    subprocess.run(command, cwd=ROOT, check=True, capture_output=True)
    [wheel] = folder.glob("*.whl")
    return wheel


def fetched() -> Path:
    """The folder with the pinned packages. They are fetched once, and again only when a pin changes."""
    pins = hashlib.sha256(b"".join((SITE_CODE / name).read_bytes() for name in PINS)).hexdigest()
    cache = ROOT / "build" / f"site-downloads-{pins[:12]}"
    if (npm := shutil.which("npm")) is None:
        raise Unavailable("npm is not installed. It comes with Node.js.")
    if cache.exists():
        return cache
    cache.parent.mkdir(exist_ok=True)
    with TemporaryDirectory(dir=cache.parent) as scratch:  # so that an interrupted download leaves no cache
        new = Path(scratch, "new")
        new.mkdir()
        for name in PINS:
            shutil.copy(SITE_CODE / name, new)
        _fetch("npm", [npm, "ci", "--omit=dev", "--ignore-scripts"], new)
        download = [sys.executable, "-m", "pip", "download", "--no-deps", "--only-binary=:all:", *PYODIDE_PLATFORM]
        _fetch("pip", [*download, "--require-hashes", "--requirement", "browser-requirements.txt"], new)
        new.rename(cache)
    return cache


def _fetch(tool: str, command: list[str], folder: Path) -> None:
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace")
    if done.returncode:
        raise Unavailable(f"{tool} could not fetch its packages. Is the network there? It said:\n{done.stderr.strip()}")


def write(site: Path, downloads: Path, wheel: Path) -> None:
    """Add Python and the font to a built site."""
    font, static = downloads / "node_modules/@fontsource/stix-two-math", site / "_static"
    shutil.copy(font / "files/stix-two-math-latin-400-normal.woff2", static / "stix-two-math.woff2")
    shutil.copy(font / "LICENSE", static / "stix-two-math-license.txt")

    pyodide, home = downloads / "node_modules/pyodide", site / "python"
    home.mkdir()
    for name, copy in PYODIDE_FILES.items():
        shutil.copy(pyodide / name, home / copy)
    _pack(home / "packages.zip", [*sorted(downloads.glob("*.whl")), wheel])
    subprocess.run(["node", str(SITE_CODE / "precompile.js"), str(pyodide), str(home)], check=True)
    # For the progress bar. Scripts are imported, not fetched, so their bytes cannot be counted as they come.
    size = sum(file.stat().st_size for file in home.iterdir() if file.suffix != ".js")
    (home / "size.json").write_text(json.dumps({"bytes": size}))
    (home / "NOTICE.txt").write_text(NOTICE.format(**json.loads((pyodide / "package.json").read_bytes())))


def _pack(archive: Path, wheels: list[Path]) -> None:
    """One archive of the wheels and the widgets. NumPy's tests and type stubs are half of its wheel, and stay out."""
    with ZipFile(archive, "w", ZIP_DEFLATED) as packed:
        for wheel in wheels:
            with ZipFile(wheel) as source:
                for name in source.namelist():
                    if "/tests/" not in name and not name.endswith((".pyi", "/")):
                        packed.writestr(name, source.read(name))
        for pattern in OWN_CODE:
            for file in sorted(ROOT.glob(pattern)):
                packed.write(file, file.relative_to(ROOT).as_posix())
