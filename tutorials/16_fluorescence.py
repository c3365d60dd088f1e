# %% [markdown]
# # Real fluorescence: missing cells and outliers
#
# Two readings are missing from a table of 7,680. Must we throw two samples away? And can we trust the rest?
#
# Nikolajsen, Booksh, Hansen and Bro (2003) followed the fluorescence of catecholamines as they reacted. We have one
# moment of that: 64 samples, each lit at 10 wavelengths and read at 12, laid out as a row of 120 values.

# %%
import matplotlib.pyplot as plt
import numpy as np

from refpca import PCA, Monitor, datasets, plots
from refpca import equations as eq

data = datasets.fluorescence()
X, names = data.values, np.array(data.row_names)
try:
    PCA(2).fit(data)
except ValueError as error:
    print(error)

# %% [markdown]
# ## NIPALS steps over the gaps
#
# Each half of a NIPALS iteration (lesson 7) is a straight-line fit, and a line can be fitted with a point missing.
# `eq.nipals_step_with_missing` leaves the missing cells out of every sum. The reconstruction then has a value for every
# cell, and so fills the gaps.

# %%
pca = PCA(2, solver="nipals").fit(data)
print(pca)
filled = pca.fill(data)
for m, n in np.argwhere(np.isnan(X)):
    print(f"{names[m]}, {data.columns[n]}: filled {filled[m, n]:.0f}, between {X[m, n - 1]:.0f} and {X[m, n + 1]:.0f}")

# %%
# Figure: A sample with a missing cell, and the two components, folded back into maps. | Slides 2 and 11
axes = plots.panels("fluorescence_maps", 1, 3, size=(13, 3.9))
excitation, emission = np.linspace(362, 416, 10), np.linspace(472, 554.5, 12)
maps = {
    "Sample s51 (white: missing)": X[50],
    "Loading of PC1": pca.loadings_[:, 0],
    "Loading of PC2": pca.loadings_[:, 1],
}
for ax, (title, values) in zip(axes, maps.items()):
    ax.figure.colorbar(ax.pcolormesh(emission, excitation, values.reshape(10, 12)))
    ax.set(title=title, xlabel="Emission (nm)", ylabel="Excitation (nm)")
plt.show()

# %% [markdown]
# PC1, with 98.3% of the variance, is positive everywhere: it is how brightly a sample glows. PC2 sets some wavelengths
# against others, so it is a change of shape.
#
# How good is a filled value? We hide a tenth of the cells that we do know, and compare.

# %%
hidden = (np.random.default_rng(0).random(X.shape) < 0.1) & ~np.isnan(X)
holed = np.where(hidden, np.nan, X)
guesses = PCA(2, solver="nipals").fit(holed).fill(holed)[hidden]
means = np.broadcast_to(np.nanmean(holed, axis=0), X.shape)[hidden]
print(f"RMS error in {hidden.sum()} hidden cells: {eq.rmse(X[hidden], guesses):.0f}")
print(f"with the column's mean instead: {eq.rmse(X[hidden], means):.0f}")

# %% [markdown]
# ## Outliers
#
# A sample can be odd in two ways. Its scores can be extreme, which Hotelling's $T^2 = \sum_a t_a^2/\lambda_a$ measures.
# Or it can hold something that the components do not describe, which leaves a large squared residual, $Q$. `Monitor`
# sets a limit on each that 95% of ordinary samples stay under.

# %%
check = Monitor(pca).fit(data).check(data, calibration=True)
print("past the T² limit:", names[check.t2_exceeded], "  past the Q limit:", names[check.q_exceeded])
listed = np.isin(names, ["s35", "s36", "s45", "s46", "s64"])
print("flagged among the five outliers that the data's credit lists:", check.flagged[listed].sum())

# %%
# Figure: Hidden cells filled by NIPALS, and the samples that stand out. | Lecture, NIPALS; Intro, process monitoring
left, right = plots.panels("fluorescence_checks", 1, 2, size=(12, 4.4))
plots.predicted(X[hidden], guesses, ax=left).set(xlabel="Hidden value", ylabel="Filled value")
plots.t2_q(check, names, ax=right)
plt.show()

# %% [markdown]
# Six samples are flagged, about what two 95% limits give by chance among 64, but s07 is far off in $Q$. Its residual
# shows where: it is too bright at the shortest wavelengths.

# %%
# Figure: Sample s07 against its reconstruction, and each cell's part of its Q. | Slides 11
above, below = plots.panels("fluorescence_outlier", 2, 1, size=(9, 6), sharex=True)
plots.reconstruction(pca, data, row=6, ax=above).set(xlabel="", ylabel="Intensity")
below.plot(range(1, 121), pca.q_contributions(X[6])[0])
below.set(xlabel="Variable number: 12 emission wavelengths for each excitation in turn", ylabel="Contribution to Q")
plt.show()

# %% [markdown]
# None of the five outliers that `data.credit` lists is flagged. That list is for the whole experiment, with 60 time
# points, and we have only one of them. PCA finds samples that are unlike the others *in the table that it is given*. A
# flag is a reason to look at a sample, and the lack of one is no certificate.
#
# ## Exercises
#
# 1. Fit three components. What becomes of s07's $Q$ and $T^2$?
# 2. Hide half of the cells. How good is the filling now?
# 3. The samples appear to come in pairs (s01 and s02, s03 and s04, ...). Which pair differs most in brightness?
#
# ## Answers
#
# 1. It pulls PC3 towards itself, so it passes on $Q$ and fails on $T^2$. An outlier can hide in a model that it
#    helped to fit: always look at both.
# 2. The error about doubles, and is still far below that of the column's mean.
# 3. s63 and s64, by a factor of 1.7. So one of the listed outliers shows once we know how the samples are paired.

# %%
three = Monitor(PCA(3, solver="nipals")).fit(data).check(data, calibration=True)
print(f"1: Q is {three.q[6] / three.q_limit:.1f} times its limit, and T² {three.t2[6] / three.t2_limit:.1f} times")
hidden = (np.random.default_rng(0).random(X.shape) < 0.5) & ~np.isnan(X)
holed = np.where(hidden, np.nan, X)
print(f"2: {eq.rmse(X[hidden], PCA(2, solver='nipals').fit(holed).fill(holed)[hidden]):.0f}")
brightness = filled.mean(axis=1).reshape(32, 2)
ratios = brightness.max(axis=1) / brightness.min(axis=1)
print("3:", names.reshape(32, 2)[ratios.argmax()], "largest ratios:", np.sort(ratios)[::-1][:3].round(2))
