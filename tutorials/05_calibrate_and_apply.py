# %% [markdown]
# # Calibrate once, apply many times
#
# A model was built last month, and a new batch arrives today. Whose mean do we subtract from it?
#
# Preprocessing has two halves. To *calibrate* is to estimate something from the training rows: the mean (Intro, eq. 1)
# and the standard deviation (eq. 4). To *apply* is to use those estimates, on the same rows (eq. 2 and 5) or on new
# ones (eq. 3 and 6). The estimates are as much a part of the model as the loadings are, and new rows never alter them.

# %%
import tempfile
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np

from refpca import PCA, datasets, load, plots, save, teaching
from refpca import equations as eq
from refpca.preprocessing import SNV, Center, SavitzkyGolay, Scale

wine = datasets.wine()
is_new = (wine["cultivar"] == 3) & (np.arange(len(wine)) % 3 == 0)
X, X_new = wine.values[~is_new], wine.values[is_new]

mean = eq.column_means(X)  # calibrate
s = eq.standard_deviations(eq.center(X, mean))
pca = PCA(2, scale="sd").fit(X)

right = eq.project(eq.rescale(X_new, mean, s), pca.loadings_)  # apply
wrong = eq.project(eq.autoscale(X_new), pca.loadings_)  # calibrated again, on the batch itself
print("transform applies the calibration:", np.allclose(pca.transform(X_new), right))
print("mean scores of the batch:", eq.column_means(right).round(1), "but on its own mean:", abs(wrong.mean(0)).round(1))

# %%
# Figure: New wines of cultivar 3 land among their kind only with the calibration's mean and scale. | Intro, eq. 3 and 6
axes = plots.panels("calibrate_and_apply", 1, 2, sharex=True, sharey=True)
for ax, title, T in zip(axes, ["Right: the calibration's mean and s", "Wrong: the batch's own"], [right, wrong]):
    plots.scores(pca, X, wine["cultivar"][~is_new], label="cultivar", ax=ax).set_title(title)
    ax.plot(*T.T, "kX", markersize=9, markeredgecolor="white")
axes[0].get_legend().remove()
axes[0].legend(axes[0].lines[-1:], ["new batch"], fontsize=11, loc="lower left")
plt.show()

# %% [markdown]
# Every wine of the batch is of cultivar 3. Centred on its own mean, the batch lands in the middle of the plot, as any
# batch would: we have subtracted the very difference that we wanted to see. It follows too that the calibration rows
# must be typical of what is to come, since everything later is measured against them.
#
# ## Steps across a row, and their order
#
# Some steps work along each row and estimate nothing from the others. The standard normal variate (SNV) gives every
# spectrum mean 0 and variance 1, which undoes an offset and a gain of its own. Savitzky-Golay smoothing fits a
# polynomial to a moving window. Such steps still have settings, and those too must be the same for old and new rows.
#
# Each step sees what the last one left, so order matters. SNV and then centring shows how each spectrum's shape
# differs from the average shape. Centring and then SNV stretches every difference to the same size, however slight.

# %%
meat = datasets.tecator()
orders = {"SNV, then centre": [SNV(), Center()], "Centre, then SNV": [Center(), SNV()]}
results = {name: second.fit_transform(first.fit_transform(meat.values)) for name, (first, second) in orders.items()}
for name, Z in results.items():
    sizes = eq.standard_deviations(eq.center(Z.T, eq.column_means(Z.T)))
    print(f"{name}: the rows' standard deviations run from {sizes.min():.2f} to {sizes.max():.2f}")

# %%
# Figure: Spectra of meat, and the same two steps in either order. | Intro, Other Preprocessing Methods
axes = plots.panels("order_matters", 1, 3)
for ax, (name, Z) in zip(axes, {"As measured": meat.values, **results}.items()):
    plots.spectra(Z[::5], meat["fat"][::5], label="fat (%)", ax=ax).set(title=name, xlabel="Channel")
for ax in axes[:2]:
    ax.child_axes[0].set_visible(False)  # one colour bar serves all three
plt.show()

# %% [markdown]
# A sound order is to mend each sample first and to compare samples afterwards. A model therefore runs its `steps` in
# the order given, then its `scale`, then centring, and it keeps them all when it is saved.

# %%
model = PCA(3, steps=[SavitzkyGolay(window=9), SNV()]).fit(meat)
with tempfile.TemporaryDirectory() as folder:
    save(model, Path(folder) / "model.npz")
    later = load(Path(folder) / "model.npz")
print(later.steps_, "give the same scores:", np.array_equal(later.transform(meat), model.transform(meat)))

# %% [markdown]
# ## Exercises
#
# 1. A batch holds one sample. What are its scores if it is centred on its own mean?
# 2. Work part (i) of `teaching.exercise("your name")`. Then centre the new samples on their own mean, and see what
#    `teaching.check` says.
# 3. Does the order matter for smoothing and centring? For smoothing and autoscaling?
#
# ## Answers
#
# 1. All zero, whatever was measured.
# 2. It names the mistake, as below.
# 3. Not for centring, since the mean of smoothed rows is the smoothed mean. For autoscaling it does: smoothing changes
#    each column's standard deviation.

# %%
problem = teaching.exercise("your name")
print("2:", teaching.check(problem, "new scores", lambda X_new, P: (X_new - X_new.mean(axis=0)) @ P))
noisy, smooth = datasets.four_peaks().values, SavitzkyGolay()
for step in (Center(), Scale("sd")):
    same = np.allclose(step.fit_transform(smooth.fit_transform(noisy)), smooth.fit_transform(step.fit_transform(noisy)))
    print(f"3: smoothing and {step} give the same in either order: {same}")
