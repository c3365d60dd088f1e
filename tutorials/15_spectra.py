# %% [markdown]
# # Predicting fat from spectra
#
# - **You need:** spectra (lesson 6), PCR (lesson 12), cross-validation (lesson 13) and PLS (lesson 14).
# - **You will learn:** how to carry a real regression through from start to end, how to compare methods fairly, and
#   what to do when the relation is curved.
# - **Time:** about 70 minutes.
#
# Measuring the fat in a piece of meat by chemistry is slow. It is much quicker to shine near-infrared light through it,
# which is light just beyond the red that we can see. We then record the *absorbance*, a measure of how much light is
# lost, at each wavelength. Can we predict the fat from that spectrum? And which of our methods does it best?
#
# A Tecator Infratec Food and Feed Analyzer recorded the spectra of 215 samples of chopped meat, whose fat content is
# known. Each spectrum has 100 *channels*, which are its variables. They cover the wavelengths from 850 to 1050
# nanometres (nm). The file does not give the exact wavelength of each channel, so we space them evenly, and mark the
# wavelengths as approximate.

# %%
import matplotlib.pyplot as plt
import numpy as np

from refpca import PCR, PLS, KernelPLS, LeastSquares, cross_validate, datasets, plots, validation
from refpca import equations as eq
from refpca.preprocessing import SNV

meat = datasets.tecator()
X, y = meat.values, meat["fat"]
nm = np.linspace(850, 1050, 100)
print(f"{len(X)} spectra, with {y.min()}% to {y.max()}% fat")

# %%
# Figure: The spectra differ mostly in their overall height. Fat shows as a small bump near 930 nm.
ax = plots.panels("tecator_spectra", size=(8.5, 4.6))
plots.spectra(X[::3], y[::3], axis=nm, label="Fat (%)", ax=ax).set(
    xlabel="Wavelength (nm, approximate)", ylabel="Absorbance"
)
ax.annotate("the bump of fat", (930, 4.8), (865, 4.95), arrowprops={"arrowstyle": "->"}, fontsize=12)
plt.show()

# %% tags=["check"]
bend = -np.diff(X, 2, axis=1)  # positive on a bump
assert abs(nm[1:-1][np.corrcoef(bend.T, y)[-1, :-1].argmax()] - 930) < 6

# %% [markdown]
# The spectra look almost like copies of one curve, shifted up and down. The shift comes mostly from light that the
# pieces of meat turn aside, so that it misses the detector. The fat makes only a small change in the shape. So we
# expect both of the troubles that we have studied: collinear predictors, and a PC1 that says little about the response.
#
# ## Before fitting: set the test rows aside
#
# The data comes already divided into training rows and test rows. We will make every choice on the training rows, and
# use the test rows only at the end.
#
# It is always worth looking for repeated rows, and this table has some. In cross-validation we keep the copies in one
# fold, as lesson 13 taught. Some test rows are even copies of training rows, so we will also report the error on the
# test rows that are really new.

# %%
test = meat["split"] == "test"
X_train, y_train = X[~test], y[~test]
copies = validation.repeated_rows(X)  # equal rows get the same label
groups = copies[~test]
new = test & ~np.isin(copies, groups)
print(f"{len(X_train)} training rows, of which {len(set(groups))} are different")
print(f"{test.sum()} test rows, of which {new.sum()} are new")

first = PCR(1).fit(X_train, y_train)
print(f"PC1 holds {first.explained_variance_ratio_[0]:.1%} of X, and explains {first.r2_[0]:.0%} of the fat")
print(f"condition number: {LeastSquares().fit(X_train, y_train).condition_number_:.0e}")

# %% [markdown]
# Both troubles are there. PC1 holds 98.6% of the variance but explains only 23% of the fat, and the condition number is
# in the millions.
#
# ## PCR and PLS
#
# We cross-validate each method with up to 40 components, and take the number with the least error.

# %%
trials = {
    "PCR": cross_validate(PCR(40), X_train, y_train, groups=groups),
    "PLS": cross_validate(PLS(40), X_train, y_train, groups=groups),
}
for name, trial in trials.items():
    print(f"{name}: RMSE {trial.rmse.min():.2f} with {trial.best} components, Q² {trial.q2.max():.3f}")
by_least_squares = cross_validate(LeastSquares(), X_train, y_train, groups=groups).rmse.min()
print(f"least squares: RMSE {by_least_squares:.2f}")
print(f"the mean alone: RMSE {trials['PLS'].baseline:.2f}")

# %% [markdown]
# Both methods beat least squares, and PLS needs fewer components than PCR. Before we accept a model, we should look at
# its residuals. If the model has the right form, they lie around zero with no pattern. We use the cross-validated
# predictions, because those are a fair test.

# %%
# Figure: The residuals of PLS form an arch, so a straight-line model has the wrong form.
held_out = trials["PLS"].predictions_at(trials["PLS"].best)
plots.residuals(y_train, held_out, label="fat (%)", ax=plots.panels("tecator_residuals"))
plt.show()

# %% tags=["check"]
assert np.polyfit(held_out, y_train - held_out, 2)[0] < 0
assert (
    trials["PLS"].rmse.min() < trials["PCR"].rmse.min() < by_least_squares and trials["PLS"].best < trials["PCR"].best
)

# %% [markdown]
# ## When the relation is curved: kernel PLS
#
# The residuals form an arch: they rise and then fall. PLS predicts too much fat at both ends of the range, and too
# little in the middle. All our models so far are *linear*: they multiply each variable by a coefficient and add up. No
# linear model can follow a curve.
#
# One remedy is to give the model more columns: the square of each variable, and the product of each pair. A linear
# model of those columns is a curved model of the original ones. But 100 channels would give more than 5,000 new
# columns.
#
# There is a short cut. The steps of PLS can be arranged so that they use the samples only through the dot products
# between them. Call two of the original rows $a$ and $b$. With the new columns they would become two very long rows.
# But we can find the dot product of those long rows from $a$ and $b$ alone. For example, with two variables,
#
# $$(a^\top b)^2 = (a_1^2)(b_1^2) + (\sqrt 2\, a_1 a_2)(\sqrt 2\, b_1 b_2) + (a_2^2)(b_2^2)$$
#
# The right side is the dot product of the long row $(a_1^2,\ \sqrt 2\, a_1 a_2,\ a_2^2)$ with the same row for $b$. The
# left side gives that number without making the long rows. A function of two samples that is used in place of a dot
# product is called a *kernel*, and PLS that uses one is *kernel PLS*. Two kernels are common:
#
# $$\text{polynomial: } \left(1 + \frac{a^\top b}{\sigma^2}\right)^2,
# \qquad \text{Gaussian: } \exp\left(-\frac{\|a - b\|^2}{2\sigma^2}\right)$$
#
# The Gaussian kernel is a measure of similarity, which falls from 1 towards 0 as two samples move apart. In both
# kernels, the *width* $\sigma$ sets how sharply the model can bend: a smaller width allows sharper bends. The kernel
# and its width are two more choices for cross-validation to make.

# %%
typical = KernelPLS(1).fit(X_train, y_train).width_  # the typical distance between two spectra
tried = {}
for kernel in ("gaussian", "polynomial"):
    for width in (typical * np.array([0.5, 1, 2])).round(1):
        trial = cross_validate(KernelPLS(40, kernel=kernel, width=width), X_train, y_train, groups=groups)
        tried[kernel, width] = trial
        print(f"{kernel:10} width {width:4}: RMSE {trial.rmse.min():.2f} with {trial.best} components")
kernel, width = min(tried, key=lambda choice: tried[choice].rmse.min())
trials["kernel PLS"] = tried[kernel, width]

# %% tags=["check"]
assert 100 * 101 / 2 > 5000 and X.shape[1] == 100

# %%
# Figure: PLS and PCR reach about the same error, and kernel PLS halves it. | Lecture, Beyond Regression
ax = plots.panels("tecator_errors", size=(8, 4.8))
for (name, trial), marker in zip(trials.items(), "os^"):
    ax.plot(trial.components, trial.rmse, marker + "-", markersize=4, label=f"{name}: least with {trial.best}")
    ax.plot(trial.best, trial.rmse.min(), "ko", markersize=11, fillstyle="none")
ax.axhline(by_least_squares, color="grey", linestyle="--", label="least squares, on all 100 channels")
ax.set(xlabel="Number of components", ylabel="Cross-validated RMSE (% fat)", ylim=(0, None))
ax.legend(fontsize=11)
plt.show()

# %% [markdown]
# ## The test
#
# Every choice is now made. We fit each model to all the training rows, and predict the test rows.

# %%
models = {
    "least squares": LeastSquares(),
    "PCR": PCR(trials["PCR"].best),
    "PLS": PLS(trials["PLS"].best),
    "kernel PLS": KernelPLS(trials["kernel PLS"].best, kernel=kernel, width=width),
}
predicted = {name: model.fit(X_train, y_train).predict(X) for name, model in models.items()}
print("RMSE (% fat)    training rows   test rows   new test rows")
for name, y_hat in predicted.items():
    on_training, on_test, on_new = (eq.rmse(y[rows], y_hat[rows]) for rows in (~test, test, new))
    print(f"{name:15} {on_training:13.2f} {on_test:11.2f} {on_new:15.2f}")

squared = (y - predicted["least squares"]) ** 2 * test
worst = squared.argmax()
others = test & (np.arange(len(y)) != worst)
print(f"\nThe worst test row of least squares has {y[worst]}% fat.")
print(f"It makes {squared[worst] / squared.sum():.0%} of the squared test error.")
for name, y_hat in predicted.items():
    print(f"{name:15} predicts {y_hat[worst]:.1f}; RMSE of the other rows {eq.rmse(y[others], y_hat[others]):.2f}")

# %%
# Figure: The test rows alone. Least squares is close for most of them and far out for one. | Lecture, Beyond Regression
axes = plots.panels("tecator_predictions", 2, 2, size=(9, 8), sharex=True, sharey=True).ravel()
for ax, (name, y_hat) in zip(axes, predicted.items()):
    plots.predicted(y[test], y_hat[test], label="fat (%)", ax=ax).set_title(name)
    ax.plot(y[worst], y_hat[worst], "o", color=plots.COLORS[3], markersize=14, fillstyle="none", markeredgewidth=2)
axes[0].text(y[worst], 7, "this row makes two thirds\nof the squared error", ha="center", va="top", fontsize=11)
plt.show()

# %% tags=["check"]
strays = models["least squares"].t2(X)  # the squared distance, with each direction in units of its own spread
on_test = [eq.rmse(y[test], y_hat[test]) for y_hat in predicted.values()]
assert on_test == sorted(on_test, reverse=True) and round(3 * squared[worst] / squared.sum(), 1) == 2
assert strays.argmax() == worst and strays[worst] > 100 * np.median(strays[~test])

# %% [markdown]
# Kernel PLS is clearly the best. PLS is a little better than PCR, but on so few rows so small a gap could be chance.
#
# Look closely at least squares. It has the largest test error, yet most of its points lie near the line. The sample in
# the circle has 34.8% fat and is predicted to have 14.5%, and that one miss is two thirds of the squared error. Without
# it, the RMSE of least squares would be 2.21, as good as that of PLS.
#
# May we leave that sample out? No. The other three methods predict it well, so its fat was not measured wrongly. Its
# spectrum differs from the training spectra in directions where they hardly vary. That is just where lesson 11 said
# that least squares fails. A method that is usually right and sometimes wildly wrong is hard to trust. We also learn
# that one row can decide an RMSE, so always look at the plot as well as the number.
#
# ## Exercises
#
# 1. Find each method's RMSE on the eight test rows that are copies of training rows. Would those rows rank the methods
#    rightly?
# 2. The step `SNV()` (standard normal variate) centres and scales each *row* by its own mean and standard deviation.
#    This removes the shift that we saw in the first picture. Add `steps=[SNV()]` to PLS and to kernel PLS. Does
#    cross-validation prefer it?
# 3. The *linear* kernel is the plain dot product. Show that kernel PLS with `kernel="linear"` gives the predictions of
#    PLS.
#
# ## Answers
#
# 1. No. Least squares beats PCR and PLS there. Those rows test only its memory, and it fits the training rows very
#    closely.
# 2. Yes, for both. (Kernel PLS has its default kernel here, the Gaussian, so its error without SNV is not the one that
#    we found above.) Knowing your instrument and preparing the data to suit it can gain as much as a change of method.
# 3. The predictions agree, because PLS uses the samples only through their dot products.

# %%
for name, y_hat in predicted.items():
    print(f"1: {name:14} {eq.rmse(y[test & ~new], y_hat[test & ~new]):.2f}")
for method in (PLS, KernelPLS):
    plain, with_snv = (
        cross_validate(method(40, steps=steps), X_train, y_train, groups=groups) for steps in ([], [SNV()])
    )
    print(f"2: {method.__name__:14} {plain.rmse.min():.2f} without SNV, {with_snv.rmse.min():.2f} with it")
linear, pls = KernelPLS(5, kernel="linear").fit(X_train, y_train), PLS(5).fit(X_train, y_train)
print("3:", np.allclose(linear.predict(X[test]), pls.predict(X[test])))

# %% tags=["check"]
on_copies = {name: eq.rmse(y[test & ~new], y_hat[test & ~new]) for name, y_hat in predicted.items()}
assert (test & ~new).sum() == 8 and on_copies["least squares"] < min(on_copies["PCR"], on_copies["PLS"])
assert with_snv.rmse.min() < plain.rmse.min() and np.allclose(linear.predict(X[test]), pls.predict(X[test]))

# %% [markdown]
# ## In the documents
#
# The Lecture's slide "Beyond Regression" says that PLS improves on PCR, and nonlinear PLS on both. On these spectra
# that order holds. We read its nonlinear PLS as kernel PLS. It also names support vector machines, which use kernels in
# the same way, and which refpca does not include. All our models need many more than the Lecture's usual four
# components.
