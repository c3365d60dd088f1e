import shlex

import pandas as pd
import pytest

from refpca import datasets
from refpca.cli import main


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    """Runs a command in a folder that holds iris.csv. Returns what it printed or, if it fails, its message."""
    monkeypatch.chdir(tmp_path)
    pd.read_csv(datasets.path("iris")).to_csv("iris.csv", index=False)

    def run(line, status=0, plots=False):
        quiet = ["--no-plots"] * (not plots and line.split()[0] not in ("explain", "exercise"))
        code, (out, run.notices) = main([*shlex.split(line), *quiet]), capsys.readouterr()
        assert code == status, run.notices
        return run.notices if status else out

    return run


@pytest.fixture
def drawn(monkeypatch):
    """The axes of each plot that a command saves, by the file's name. Nothing is rendered."""
    from matplotlib.figure import Figure

    from refpca import plots

    axes = {}

    def keep(path, draw):
        draw(ax=axes.setdefault(path.stem, Figure().add_subplot()))

    monkeypatch.setattr(plots, "save", keep)
    return axes
