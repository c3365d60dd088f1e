# %% [markdown]
# # Fat from spectra: least squares, PCR, PLS and kernel PLS
#
# The Lecture says that PLS improves on PCR, and nonlinear PLS on both. Is that so on real spectra?
#
# A Tecator Infratec Food and Feed Analyzer recorded 100 near-infrared channels for 215 samples of meat, whose fat
# content is known. The data comes split into training and test rows. Some rows are exact repeats, and a model that is
# tested on a copy of a training row is only being asked to remember. So we keep repeats in one fold when we
# cross-validate, and we report also on the test rows that are really new.

# %%
from dataclasses import replace

import matplotlib.pyplot as plt
import numpy as np

from refpca import PCR, PLS, KernelPLS, LeastSquares, bootstrap, cross_validate, datasets, plots, validation
from refpca import equations as eq
from refpca.preprocessing import SNV

meat = datasets.tecator()
X, y, test = meat.values, meat["fat"], meat["split"] == "test"
X_train, y_train = X[~test], y[~test]
groups = validation.repeated_rows(X_train)
copies = validation.repeated_rows(X)
new = test & ~np.isin(copies, copies[~test])
print(f"{len(X_train)} training rows, {len(set(groups))} distinct; {test.sum()} test rows, {new.sum()} new")
print(f"condition number: {LeastSquares().fit(X_train, y_train).condition_number_:.0e}")

# %% [markdown]
# ## Three ways beyond least squares
#
# PCR takes the directions in which $X$ varies most. *Partial least squares* (PLS) takes the direction whose scores
# covary most with the response, $w = E^\top y / \|E^\top y\|$, deflates as NIPALS does, and repeats. Since it looks at
# $y$, it tends to need fewer components.

# %%
E, F = eq.center(X_train, eq.column_means(X_train)), (y_train - y_train.mean())[:, None]
for h in range(1, 5):
    t = eq.project(E, eq.pls_weight(E, F))
    E, F = eq.deflate(E, t, eq.pls_loading(E, t)), eq.deflate(F, t, eq.pls_loading(F, t))  # F is the fat unexplained
    by_pcr = validation.rmse(y_train, PCR(h).fit(X_train, y_train).predict(X_train))
    print(f"training error with {h}: PLS {eq.rmse(F, 0)[0]:5.2f}, PCR {by_pcr:5.2f}")

# %% [markdown]
# PLS needs only the inner products between samples. Put another measure of similarity, a *kernel*, in their place, and
# the same steps fit a curved relation. We read the Lecture's nonlinear PLS as this *kernel PLS*. The Gaussian kernel
# falls off with distance, and the polynomial one brings in products of the variables. (Support vector machines, which
# the Lecture also names, use kernels in the same way.)
#
# ## Choosing fairly
#
# The number of components, the kernel and its width are all chosen by the least cross-validated error on the training
# rows. The test rows are used once, at the end.

# %%
width = KernelPLS(1).fit(X_train, y_train).width_  # the typical distance between two spectra
kernels = [KernelPLS(50, kernel=k, width=round(f * width, 1)) for k in ("gaussian", "polynomial") for f in (0.5, 1, 2)]
candidates = {"least squares": [LeastSquares()], "PCR": [PCR(50)], "PLS": [PLS(50)], "kernel PLS": kernels}

trials, models = {}, {}
print(f"{'RMSE, % fat':13} {'components':>10} {'cross-validated':>16} {'43 test rows':>13} {'35 new rows':>12}")
for name, choices in candidates.items():
    results = {model: cross_validate(model, X_train, y_train, groups=groups) for model in choices}
    model = min(results, key=lambda model: results[model].rmse.min())
    trials[name] = trial = results[model]
    models[name] = (model if name == "least squares" else replace(model, n_components=trial.best)).fit(X_train, y_train)
    on_test, on_new = (validation.rmse(y[rows], models[name].predict(X[rows])) for rows in (test, new))
    print(f"{name:13} {trial.best:10} {trial.rmse.min():16.2f} {on_test:13.2f} {on_new:12.2f}")
print("chosen:", models["kernel PLS"])

# %%
# Figure: Cross-validated error of three methods as components are added. | Lecture, Beyond Regression
axes = plots.panels("tecator_errors", 1, 3, sharey=True)
for ax, name in zip(axes, ["PCR", "PLS", "kernel PLS"]):
    plots.errors(trials[name], ax=ax).set(title=name, ylim=(0, 13.5))
    ax.get_legend().set(bbox_to_anchor=(0.25, 0.9))
plt.show()

# %%
# Figure: Predicted against measured fat. PCR and PLS bend, and kernel PLS does not. | Lecture, Beyond Regression
axes = plots.panels("tecator_predictions", 2, 2, size=(10, 8), sharex=True, sharey=True).ravel()
for ax, (name, model) in zip(axes, models.items()):
    plots.predicted(y, model.predict(X), test=test, label="fat (%)", ax=ax)
    ax.text(0.04, 0.92, name, transform=ax.transAxes, fontsize=14)
for ax in axes[[0, 2, 3]]:
    ax.get_legend().remove()
plt.show()

# %% [markdown]
# The Lecture's order holds. Least squares fits the training rows more closely than PCR or PLS and predicts worst: it
# has fitted noise. PLS does a little better than PCR with fewer components, though on 43 rows so small a gap could be
# chance. Both leave a curve in the plot, which kernel PLS removes. All need far more than the Lecture's usual four
# components. Least squares and kernel PLS look better than they are when the repeats are counted, as they fit the
# training rows so closely.
#
# ## Which channels does PLS use?
#
# A linear model has a coefficient for each channel, and the bootstrap of lesson 11 shows how well each is known.

# %%
# Figure: The PLS coefficients with their bootstrap band. | Lecture, Implicit PCA Regression and Bootstrap
ensemble = bootstrap(models["PLS"], X_train, y_train, groups=groups, n_resamples=100)
plots.coefficients(ensemble, ax=plots.panels("tecator_coefficients")).set(xlabel="Channel")
plt.show()

# %% [markdown]
# ## Exercises
#
# 1. Find each method's error on the eight repeated test rows alone. Would they rank the methods rightly?
# 2. Add `steps=[SNV()]` to PLS and to the Gaussian kernel PLS. Does cross-validation prefer it?
# 3. Show that kernel PLS with `kernel="linear"` is PLS.
#
# ## Answers
#
# 1. No. Least squares beats PCR and PLS there, since those rows test its memory.
# 2. Yes, for both. Preprocessing can gain as much as a change of method.
# 3. The linear kernel is the plain inner product.

# %%
for name, model in models.items():
    print(f"1: {name} {validation.rmse(y[test & ~new], model.predict(X[test & ~new])):.2f}")
for model in (PLS(40), PLS(40, steps=[SNV()]), KernelPLS(40), KernelPLS(40, steps=[SNV()])):
    print(f"2: {model}: {cross_validate(model, X_train, y_train, groups=groups).rmse.min():.2f}")
linear, pls = KernelPLS(5, kernel="linear").fit(X_train, y_train), PLS(5).fit(X_train, y_train)
print("3:", np.allclose(linear.predict(X[test]), pls.predict(X[test])))
