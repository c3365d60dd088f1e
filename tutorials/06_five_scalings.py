# %% [markdown]
# # Five scalings, and data with no columns
#
# There are five ways to scale a table in sneer. How many different PCAs do they give?
#
# That package prepares data for *embeddings*, such as t-SNE, which draw similar samples near each other. Scaling
# changes the distances between samples, so it changes their picture, and it changes PCA for the same reason.
#
# | Name | Subtracts | Divides by |
# |---|---|---|
# | `none` | nothing | nothing |
# | `sd` or `auto` | each column's mean | each column's standard deviation |
# | `range` | each column's least value | each column's range |
# | `matrix` | the least value of all | the range of all the values |
# | `tsne` | each column's mean | the largest absolute value that is left |
#
# For `tsne` we follow sneer's text. Its code takes the absolute value of the maximum, which differs when the value
# furthest from the mean is a negative one.

# %%
import matplotlib.pyplot as plt
import numpy as np

from refpca import PCA, PrincipalCoordinates, datasets, plots, preprocessing
from refpca import equations as eq

iris = datasets.iris()
X = iris.values
Xc = eq.center(X, eq.column_means(X))
scaled = {
    "none": X,
    "sd": eq.autoscale(X),
    "range": eq.rescale(X, *eq.range_scaling(X)),
    "matrix": eq.rescale(X, *eq.matrix_scaling(X)),
    "tsne": Xc / eq.tsne_divisor(Xc),
}
for name, Z in scaled.items():
    share = PCA(scale=name).fit(X).explained_variance_ratio_[0]
    same = np.allclose(preprocessing.scale(X, name[0]), Z)  # the start of a name is enough
    print(
        f"{name:6} from {Z.min():5.2f} to {Z.max():4.2f}   PC1 holds {share:.1%}   preprocessing.scale agrees: {same}"
    )

# %%
# Figure: The iris columns under each of the five scalings, and the scores that follow. | sneer, scale_type
axes = plots.panels("five_scalings", 2, 5, size=(13, 6))
for (above, below), (name, Z) in zip(axes.T, scaled.items()):
    above.violinplot(Z)
    above.set(title=name, xticks=[1, 2, 3, 4], xlabel="Column")
    plots.scores(PCA(2, scale=name).fit(X), X, iris["species"], ax=below).locator_params(nbins=3)
for ax in axes[1, :4]:
    ax.get_legend().remove()
axes[0, 0].set_ylabel("Scaled value")
plt.show()

# %% [markdown]
# Three. `matrix` and `tsne` divide every column by the same number, which only changes the unit of the plot: PC1 holds
# 92.5%, as with `none`. That makes `matrix` the usual choice for images, whose pixels share a unit. Only `sd` and
# `range` change the balance between columns.
#
# ## Constant columns and repeated rows
#
# A constant column has no spread to divide by, so it is filtered out before scaling, and the count is logged. Three
# pixels of the digit images are always blank. Like sneer's text, and unlike its code, we also filter a column whose
# variance is not quite zero: one that varies by no more than rounding. A model keeps such a column in its place, with
# a loading of zero. Repeated rows need no care, and the iris data has one.

# %%
digits = datasets.digits()
print(digits.shape, "becomes", preprocessing.scale(digits, "m").shape)
print("distinct iris rows:", len(np.unique(X, axis=0)), "of", len(X))

# %% [markdown]
# ## Distances in place of columns
#
# Sometimes all we have is how far each sample is from each other one. There are then no columns to scale, and nothing
# is preprocessed. But centring the squared distances along both rows and columns gives $X_c X_c^\top$, and its
# eigenvectors give the scores. These are *principal coordinates*. With straight-line distances they are PCA's scores.
# With other distances no set of points may fit exactly, and the model says how far off they are.

# %%
steps = X[:, None] - X
distances = {"Straight-line": np.linalg.norm(steps, axis=2), "City-block": abs(steps).sum(axis=2)}
maps = {name: PrincipalCoordinates(2).fit(D) for name, D in distances.items()}
for name, model in maps.items():
    same = np.allclose(abs(model.coordinates_), abs(PCA(2).fit_transform(X)))
    print(f"{name:13} PCA's scores, signs apart: {same}   not Euclidean: {model.non_euclidean_:.1%}")

# %%
# Figure: The iris flowers placed from their distances alone. | sneer, distance-matrix input
axes = plots.panels("principal_coordinates", 1, 2)
for ax, (name, D) in zip(axes, distances.items()):
    plots.scores(maps[name], D, iris["species"], ax=ax).set_title(f"{name} distances")
axes[0].get_legend().remove()
plt.show()

# %% [markdown]
# Reducing data to a few scores before an embedding, and whitening it, are left by sneer to its user, to be done once
# and to taste. Lesson 17 does both.
#
# ## Exercises
#
# 1. By hand, scale the rows (1, 10), (2, 30), (3, 20) with `range`, `matrix` and `tsne`.
# 2. Mistype the first sepal length as 51. Do the other flowers' sepal lengths keep more spread under `sd` or `range`,
#    compared with what they had before?
# 3. Must a new flower lie between 0 and 1 after `range` scaling?
#
# ## Answers
#
# 1. See below.
# 2. Under `sd`, though both suffer. The range depends on the two most extreme values alone.
# 3. No. The least value and the range were calibrated on the old flowers.

# %%
for name in ("range", "matrix", "tsne"):
    print("1:", name, preprocessing.scale([[1, 10], [2, 30], [3, 20]], name).round(2).tolist())
typo = X.copy()
typo[0, 0] = 51
for name in ("sd", "range"):
    print(f"2: {name} keeps {np.ptp(preprocessing.scale(typo, name)[1:, 0]) / np.ptp(scaled[name][1:, 0]):.0%}")
print("3:", preprocessing.Scale("range").fit(X).transform([8.5, 1.5, 4, 1]).round(2))
