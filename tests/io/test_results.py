import hashlib
import itertools
import json
import os

import pytest

from refpca.io.results import MANIFEST, results_folder


def run(folder, names, text, inputs=()):
    with results_folder(folder, inputs) as staging:
        for name in names:
            (staging / name).write_text(text)


def contents(folder):
    return {file.name: file.read_text() for file in folder.iterdir() if file.name != MANIFEST}


def test_a_run_replaces_the_earlier_results_and_nothing_else(tmp_path):
    run(out := tmp_path / "deep" / "out", "ab", "first")
    (out / "notes").write_text("mine")
    run(out, "bc", "second", inputs=[out / "notes", "-"])
    assert contents(out) == {"b": "second", "c": "second", "notes": "mine"}


@pytest.mark.parametrize("error", [ValueError, KeyboardInterrupt])
def test_a_failed_run_leaves_no_trace(tmp_path, error):
    run(tmp_path, "a", "first")
    for folder in tmp_path, tmp_path / "new" / "folder":
        with pytest.raises(error), results_folder(folder) as staging:
            (staging / "a").write_text("second")
            raise error
    assert contents(tmp_path) == {"a": "first"}


@pytest.mark.parametrize("error", [OSError, KeyboardInterrupt])
@pytest.mark.parametrize("renamed", [False, True])
@pytest.mark.parametrize("step", range(6))
def test_a_failure_at_any_rename_restores_the_earlier_results(tmp_path, monkeypatch, step, renamed, error):
    run(tmp_path, "ab", "first")
    replace, calls = os.replace, itertools.count()

    def failing(source, target):
        fails = next(calls) == step
        if renamed or not fails:
            replace(source, target)
        assert len({file.read_text() for file in tmp_path.glob("[abc]")}) < 2  # at no moment a mix
        if fails:
            raise error

    monkeypatch.setattr(os, "replace", failing)
    with pytest.raises(error):
        run(tmp_path, "bc", "second")
    assert contents(tmp_path) == {"a": "first", "b": "first"}
    run(tmp_path, "c", "third")
    assert contents(tmp_path) == {"c": "third"}


def test_the_users_files_are_kept(tmp_path):
    run(tmp_path, "a", "first")
    (tmp_path / "b").write_text("mine")
    with pytest.raises(ValueError, match="b is not from an earlier run"):
        run(tmp_path, "ab", "second")
    with pytest.raises(ValueError, match="b is an input"):
        run(tmp_path, "ab", "second", inputs=[tmp_path / "b"])
    with pytest.raises(ValueError, match="a was changed"), results_folder(tmp_path):
        (tmp_path / "a").write_text("edit!")  # while the run is under way
    with pytest.raises(ValueError, match="a file is in the way"):
        run(tmp_path / "b", "a", "second")
    assert contents(tmp_path) == {"a": "edit!", "b": "mine"}


def test_an_earlier_result_as_input_is_refused_before_the_work(tmp_path, monkeypatch):
    run(tmp_path, ["model.npz"], "first")
    monkeypatch.chdir(tmp_path)
    with pytest.raises(ValueError, match="model.npz is an input"), results_folder(tmp_path, ["model.npz"]):
        pytest.fail("the work began")


def test_a_manifest_cannot_point_outside_its_folder(tmp_path):
    run(out := tmp_path / "out", "a", "first")
    (outside := tmp_path / "thesis").write_text("mine")
    (out / MANIFEST).write_text(
        json.dumps(dict.fromkeys(["../thesis", str(outside)], hashlib.sha256(b"mine").hexdigest()))
    )
    run(out, "b", "second")
    assert outside.read_text() == "mine"
    (out / MANIFEST).write_text("[1")
    with pytest.raises(ValueError, match="damaged"):
        run(out, "b", "third")
