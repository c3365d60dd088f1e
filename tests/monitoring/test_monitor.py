import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy import stats

from refpca import PCA, Monitor, datasets
from refpca.monitoring import q_limits, quantiles
from tests.common import correlated, reference


@given(st.floats(0.01, 0.99999), st.floats(-0.5, 3), st.floats(0, 6))
def test_quantiles_equal_scipy(p, log_small, log_large):
    a, b = 10**log_small, 10**log_large
    assert_allclose(quantiles.normal(p), stats.norm.ppf(p), atol=1e-12)
    assert_allclose(quantiles.chi_squared(p, a), stats.chi2.ppf(p, a), rtol=1e-8)
    # The logarithm of the gamma function at b has an absolute error near 1e-15 b, and the tail magnifies it.
    rtol = 1e-8 + 1e-14 * b / (1 - p)
    assert_allclose(quantiles.beta(p, a, b), stats.beta.ppf(p, a, b), rtol=rtol)
    assert_allclose(quantiles.f(p, a, b), stats.f.ppf(p, a, b), rtol=rtol)


@pytest.mark.parametrize("method", ["box", "jackson-mudholkar"])
@pytest.mark.parametrize("i", [0, 1])
def test_limits_equal_r(method, i):
    want = reference("diagnostics_wine")
    monitor = Monitor(PCA(3, scale="sd"), confidence=want["confidence"][i], q_method=method).fit(datasets.wine())
    assert_allclose(monitor.q_limit_, want[f"q_limit_{method.replace('-', '_')}"][i], rtol=1e-10)
    assert_allclose(monitor.t2_limit_, want["t2_limit_f_new"][i], rtol=1e-10)
    assert_allclose(monitor.t2_calibration_limit_, want["t2_limit_beta"][i], rtol=1e-10)


def test_calibration_rows_get_a_limit_that_they_can_reach():
    X = correlated(10, 5)
    monitor = Monitor(PCA(3)).fit(X)
    assert monitor.check(X, calibration=True).t2_limit < 9**2 / 10 < monitor.check(X).t2_limit


def test_calibration_rows_get_a_q_limit_that_they_can_reach():
    checks = [
        Monitor(PCA(4)).fit(X).check(X, calibration=True)
        for X in (datasets.four_peaks(30, random_state=i) for i in range(20))
    ]
    assert 0.02 < np.mean([check.q_exceeded for check in checks]) < 0.08


def test_jackson_mudholkar_keeps_the_sign_of_h0():
    lam = np.array([1.0, *[0.03] * 60])
    theta = np.array([(lam**i).sum() for i in (1, 2, 3)])
    assert 2 * theta[0] * theta[2] > 3 * theta[1] ** 2
    Q = np.random.default_rng(0).chisquare(1, (20_000, len(lam))) @ lam
    assert 0.02 < np.mean(q_limits.jackson_mudholkar(theta, 0.95) < Q) < 0.08


@pytest.mark.parametrize(("M", "calibrations"), [(20, 60), (50, 30), (500, 8)])
def test_false_alarms(M, calibrations):
    random, rates = np.random.default_rng(0), []
    for _ in range(calibrations):
        X = random.normal(size=(M + 400, 3)) * [3, 2, 1] @ random.normal(size=(3, 200))
        X += 0.1 * random.normal(size=X.shape)
        check = Monitor(PCA(3)).fit(X[:M]).check(X[M:])
        rates.append([check.t2_exceeded.mean(), check.q_exceeded.mean()])
    assert_allclose(np.mean(rates, axis=0), 0.055, atol=0.025)


@pytest.mark.parametrize(("fault", "statistic"), [("sensor", "q_exceeded"), ("drift", "t2_exceeded")])
def test_a_fault_shows_in_its_statistic(fault, statistic):
    monitor = Monitor(PCA(3, scale="sd")).fit(datasets.process())
    alarms = getattr(monitor.check(datasets.process(fault=fault, random_state=1)), statistic)
    assert alarms[:100].mean() < 0.15
    assert alarms[-30:].mean() > 0.9


def test_a_missing_cell_raises_no_false_alarm():
    X = datasets.process(1100, 30).values
    monitor = Monitor(PCA(3, solver="nipals")).fit(X[:100])
    X[np.arange(1100), np.arange(1100) % 30] = np.nan
    assert monitor.check(X[100:]).q_exceeded.mean() < 0.08


def test_replicates_do_not_vouch_for_each_other():
    X, random = datasets.process(1020, 200).values, np.random.default_rng(0)
    thrice = np.repeat(X[:20], 3, axis=0) + 0.01 * random.normal(size=(60, 200))
    assert Monitor(PCA(3)).fit(thrice, groups=np.arange(60) // 3).check(X[20:]).q_exceeded.mean() < 0.15


def test_a_wild_calibration_row_does_not_collapse_the_limit():
    X = datasets.process(300).values
    X[0, 4] += 12
    assert 0.01 < Monitor(PCA(3)).fit(X[:150]).check(X[150:]).q_exceeded.mean() < 0.1


@pytest.mark.parametrize("method", ["cross-validated", "box", "jackson-mudholkar"])
@pytest.mark.parametrize("offset", [0, 1e9])
def test_rounding_error_raises_no_alarm(method, offset):
    X = np.column_stack([correlated(200, 3) + offset, np.ones(200)])
    monitor = Monitor(PCA(3), q_method=method).fit(X[:50])
    assert not monitor.check(X[50:]).q_exceeded.any()
    assert monitor.check(X[50:] + [0, 0, 0, 0.01]).q_exceeded.all()


@pytest.mark.parametrize(
    ("monitor", "message"),
    [
        (Monitor(PCA(2), confidence=95), "between 0 and 1"),
        (Monitor(PCA(2), q_method="chi"), "box"),
        (Monitor(PCA()), "exactly"),
    ],
)
def test_bad_settings(monitor, message):
    with pytest.raises(ValueError, match=message):
        monitor.fit(correlated(6, 9))
