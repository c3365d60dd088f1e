# %% [markdown]
# # Covariance and its sign
#
# When one measurement is high, does another tend to be high too, or low, or neither?
#
# The variance averages each deviation from the mean multiplied by itself. Multiply it instead by the same sample's
# deviation in a second variable, and the average is the *covariance*:
#
# $$\mathrm{cov}(x, y) = \frac{1}{M - 1}\sum_m (x_m - \bar x)(y_m - \bar y)$$
#
# A sample above both means, or below both, adds a positive product. One that is above one mean and below the other
# adds a negative product. The sign tells us which kind wins.

# %%
import matplotlib.pyplot as plt
import numpy as np

from refpca import datasets, plots, teaching
from refpca import equations as eq

random = np.random.default_rng(3)
x, noise = random.standard_normal((2, 80))
x = np.concatenate([x[:40], -x[:40]])
cases = {"Both rise": x + 0.6 * noise, "One rises, one falls": -x + 0.6 * noise, "A curve": x**2 / 2 + 0.1 * noise}
for name, y in cases.items():
    print(f"{name:21} covariance {eq.pair_covariance(x, y):+.2f}")

# %%
# Figure: Each point adds a positive or a negative product to the covariance. | Slides 3 to 5
axes = plots.panels("covariance_sign", 1, 3)
for ax, (name, y) in zip(axes, cases.items()):
    positive = (x - x.mean()) * (y - y.mean()) > 0
    ax.axvline(x.mean(), color="lightgrey")
    ax.axhline(y.mean(), color="lightgrey")
    ax.plot(x[positive], y[positive], "o", label="positive product")
    ax.plot(x[~positive], y[~positive], "s", label="negative product")
    ax.set(title=f"{name}: covariance {eq.pair_covariance(x, y):+.2f}", xlabel="x", ylabel="y")
axes[0].legend(fontsize=11, loc="lower right", framealpha=1)
plt.show()

# %% [markdown]
# Slide 5 describes a negative covariance as two values falling together. The middle panel shows what really happens:
# one falls as the other *rises*. Two values that fall together also rise together, and have a positive covariance.
#
# The third panel is a warning. There $y$ is almost fixed by $x$, yet the products cancel. Covariance sees only straight
# trends, and so does PCA. Nor does a covariance say that one variable causes the other.
#
# ## The covariance matrix
#
# With $N$ variables, one product of matrices gives every pair at once. Swapping $x$ and $y$ changes nothing, so the
# matrix is symmetric; and $\mathrm{cov}(x, x)$ is the variance, so the variances run down its diagonal.

# %%
iris = datasets.iris()
Xc = eq.center(iris.values, eq.column_means(iris.values))
C = eq.covariance_matrix(Xc)
print(iris.columns)
print(C.round(2))
print("symmetric:", np.allclose(C, C.T), "   variances on the diagonal:", np.allclose(np.diag(C), eq.variances(Xc)))

# %% [markdown]
# ## Correlation
#
# A covariance carries the units of both variables, so its size is hard to judge. Divide by both standard deviations
# and it becomes the *correlation*, which lies between −1 and 1. The Lecture calls $C$ the correlation matrix. That is
# right only when each column has first been divided by its standard deviation, which is called *autoscaling*.

# %%
R = eq.correlation_matrix(C)
print("C is the correlation matrix:", np.allclose(C, R))
print("after autoscaling it is:    ", np.allclose(eq.covariance_matrix(eq.autoscale(iris.values)), R))

# %%
# Figure: The covariance and correlation matrices of the iris measurements. | Slides 6; Lecture, Algorithm
axes = plots.panels("covariance_matrix", 1, 2, size=(11, 4.6))
names = [name.replace("_", "\n") for name in iris.columns]
for ax, title, matrix in zip(axes, ["Covariance (cm²)", "Correlation"], [C, R]):
    ax.imshow(matrix, cmap="RdBu", vmin=-1.8 * matrix.max(), vmax=1.8 * matrix.max())
    for (i, j), value in np.ndenumerate(matrix):
        ax.text(j, i, f"{value:.2f}", ha="center", va="center", fontsize=13)
    ax.set(title=title, xticks=range(4), yticks=range(4), xticklabels=names, yticklabels=names)
plt.show()

# %% [markdown]
# Petal length and width have a correlation of 0.96: they nearly repeat each other, and PCA will merge them.
#
# ## Exercises
#
# 1. By hand, find the covariance matrix of the rows (1, 6), (2, 4) and (3, 2). Check it with `teaching.check`.
# 2. Change the petal lengths from centimetres to millimetres. What happens to their covariance with petal width, and
#    to the correlation?
# 3. Sepal length and width have a negative covariance. Find it for each species alone, and explain.
#
# ## Answers
#
# 1. The variances are 1 and 4, and the covariance is −2.
# 2. The covariance grows ten times, and the correlation does not change.
# 3. Within every species it is positive. Setosa has short, wide sepals, and that gap between the species outweighs it.

# %%
print("1:", teaching.check([[1, 6], [2, 4], [3, 2]], "covariance", [[1, -2], [-2, 4]]))
C_mm = eq.covariance_matrix(Xc * [1, 1, 10, 1])
print(f"2: covariance {C_mm[2, 3]:.2f} for {C[2, 3]:.2f}; correlation {eq.correlation_matrix(C_mm)[2, 3]:.2f}")
for species in np.unique(iris["species"]):
    print(f"3: {species} {eq.pair_covariance(*iris.values[iris['species'] == species, :2].T):+.3f}")
