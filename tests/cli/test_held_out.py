"""What `fit --response` prints last, and plots, comes from rows that the model did not see."""

import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from sklearn.cross_decomposition import PLSRegression
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import LeaveOneOut, cross_val_predict

from refpca import datasets, load, read_table

WINE = datasets.wine()


def noise(seed, shape=(40, 300)):
    random = np.random.default_rng(seed)
    frame = pd.DataFrame(random.normal(size=shape)).add_prefix("x").assign(y=random.normal(size=shape[0]))
    frame.to_csv("noise.csv", index=False)
    return frame


def last_line(printed):
    return printed.splitlines()[-1]


@pytest.mark.parametrize(
    "options",
    [
        "",
        "--choose best",
        "--components 3",
        "--method ols",
        "--method pcr --components 0.8",
        "--method kernel-pls",
        "--components 2 --bootstrap 10",
        "--components 2 --select",
        "--test 0.3",
    ],
)
def test_nothing_beats_the_mean_of_noise(run, options):
    noise(0)
    assert "Nothing beats the mean" in last_line(run(f"fit noise.csv --response y {options}"))


def test_choosing_the_size_does_not_flatter_noise(run):
    flattered = 0
    for seed in range(12):
        noise(seed, (30, 40))
        printed = run("fit noise.csv --response y --method pcr --choose best")
        flattered += read_table("results/cross-validation.csv")["Q2"].max() > 0
        assert "Nothing beats the mean" in last_line(printed)
    assert flattered >= 2  # so the least error of the choosing cross-validation would have misled


@pytest.mark.parametrize(
    ("options", "peer"), [("--method ols", LinearRegression()), ("--components 2", PLSRegression(2, scale=False))]
)
def test_the_last_line_and_the_plots_are_cross_validated(run, drawn, options, peer):
    frame = noise(0, (25, 6)).eval("y = y + 3 * x1")
    frame.to_csv("data.csv", index=False)
    printed = run(f"fit data.csv --response y --cv loo {options}", plots=True)
    y = frame.pop("y")
    want = cross_val_predict(peer, frame, y, cv=LeaveOneOut()).ravel()
    press = np.sum((y - want) ** 2)
    q2 = 1 - press / np.sum((y - y.mean()) ** 2)
    baseline = np.sqrt(np.mean((y - (y.sum() - y) / 24) ** 2))  # each row against the mean of the others
    assert last_line(printed).endswith(
        f"RMSE {np.sqrt(press / 25):.4g}, Q2 {q2:.4f} (the mean alone: RMSE {baseline:.4g})"
    )
    assert_allclose(read_table("results/held-out-predictions.csv")["predicted y"], want)
    for plot, points in {"predicted": (y, want), "residuals": (want, y - want)}.items():
        assert_allclose(drawn[plot].lines[1].get_data(), points)


@pytest.mark.parametrize("options", ["", "--components 2 --select"])
def test_a_row_takes_no_part_in_its_own_prediction(run, options):
    frame, predictions = noise(0, (30, 8)), []
    for own_response in (0, 1000):
        frame.loc[0, "y"] = own_response
        frame.to_csv("data.csv", index=False)
        run(f"fit data.csv --response y {options}")
        predictions.append(read_table("results/held-out-predictions.csv")["predicted y"])
    assert predictions[0][0] == predictions[1][0]
    assert not np.allclose(*predictions)


def test_each_response_has_its_own_error(run):
    printed = run("fit example:wine --response hue,alcohol --scale sd --components 3")
    held_out, errors = read_table("results/held-out-predictions.csv"), read_table("results/cross-validation.csv")
    for name, line in zip(("hue", "alcohol"), printed.splitlines()[-2:]):
        rmse = np.sqrt(np.mean((WINE[name] - held_out[f"predicted {name}"]) ** 2))
        assert f"{name}: RMSE {rmse:.4g}" in line
        assert_allclose(errors[f"RMSE {name}"][-1], rmse)


def test_the_baseline_of_classes_is_the_commonest_class(run):
    Path("six.csv").write_text("class,a,b\nx,1,5\nx,4,2\nx,3,6\ny,2,3\ny,5,5\ny,2,4\n")
    assert re.search(r"commonest class: 0\.5\)\. Nothing beats", last_line(run("fit six.csv --response class")))
    assert last_line(run("fit iris.csv --response species --components 3 --cv loo")).endswith("class: 0.6667)")


@pytest.mark.parametrize("rows", ["1,2,3\n2,1,5\n", "1,2,3\n2,1,3\n4,4,7\n", "1,2,u\n2,1,u\n4,4,v\n"])
@pytest.mark.parametrize("options", ["", "--method ols", "--method pcr --choose best"])
def test_a_tiny_table_still_fits(run, rows, options):
    Path("tiny.csv").write_text("a,b,y\n" + rows)
    assert last_line(run(f"fit tiny.csv --response y {options}")).startswith("Cross-validated rows")


def test_a_blank_spectrum_is_flagged_and_gets_no_prediction(run):
    tecator = datasets.tecator()
    run("fit example:tecator --response fat --components 10 --monitor")
    rows = np.vstack([tecator.values[:2], np.zeros(100)])
    pd.DataFrame(rows, ["ham", "pork", "blank"], tecator.columns).to_csv("new.csv")
    assert re.search("No prediction .*'blank'", run("apply results/model.npz new.csv"))
    predictions = read_table("new-results/predictions.csv")
    assert_allclose(predictions["predicted fat"], [*load("results/model.npz").predict(rows[:2]), np.nan])
    assert predictions["monitor"][2] == "far past a limit"
