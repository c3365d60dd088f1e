import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from refpca import datasets

SETS = {
    "iris": ((150, 4), "CC BY 4.0"),
    "wine": ((178, 13), "CC BY 4.0"),
    "digits": ((1797, 64), "CC BY 4.0"),
    "longley": ((16, 6), "Public domain"),
    "tecator": ((215, 100), "permission note is attached"),
    "smith": ((10, 2), "Smith (2002)"),
    "fluorescence": ((64, 120), "available for public use"),
}


@pytest.mark.parametrize("name", datasets.NAMES)
def test_each_set_has_its_shape_and_credit(name):
    data, (shape, terms) = getattr(datasets, name)(), SETS[name]
    assert data.shape == shape
    assert terms in data.credit


def test_each_kind_of_clutter_is_added_on_its_own():
    clean, noisy = datasets.four_peaks(noise=0), datasets.four_peaks()
    assert_array_equal(clean.values, noisy.truth)
    assert_allclose((noisy.values - noisy.truth).std(), 0.05, rtol=0.02)
    heights = (datasets.four_peaks(2000, reflection=5).values - datasets.four_peaks(2000).values).max(axis=1)
    assert_allclose([heights.mean(), heights.std()], [5, 1.5], atol=0.1)
    assert_allclose(np.abs(datasets.four_peaks(interference=0.3).values - noisy.values).max(), 0.3, rtol=1e-3)
    gains = datasets.four_peaks(noise=0, fluctuation=0.2).values[:, 10:120] / clean.values[:, 10:120]
    assert_allclose(gains, gains[:, :1] * np.ones(110))
    assert not np.array_equal(noisy.values, datasets.four_peaks(random_state=1).values)
