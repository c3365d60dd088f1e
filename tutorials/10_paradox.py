# %% [markdown]
# # The paradox: what makes learning possible breaks least squares
#
# We can learn from data only if it repeats itself. Why then does repetition ruin the classical regression?
#
# We want weights $w$ that predict a response, $y \approx Xw$. The least squared error comes from the *normal
# equations*, $w = (X^\top X)^{-1}X^\top y$, and the matrix that multiplies $y$ is the *pseudo-inverse* or Penrose
# inverse $X^+$. If some columns nearly repeat others, there is a direction in which the data hardly varies. Inverting
# $X^\top X$ divides by that tiny variance, and magnifies whatever noise lies there. The *condition number*, the largest
# spread over the smallest, measures the danger. The Lecture calls this its paradox, or data mining's Heisenberg
# uncertainty.
#
# Take two sensors that read nearly the same thing, with $y = x_1 + x_2$ plus noise, and repeat the experiment.

# %%
import matplotlib.pyplot as plt
import numpy as np

from refpca import PCA, PCR, LeastSquares, cross_validate, datasets, plots, teaching
from refpca import equations as eq

random = np.random.default_rng(0)


def experiment(difference):
    X = random.standard_normal((30, 1)) + difference * random.standard_normal((30, 2))
    return X, X @ [1, 1] + 0.5 * random.standard_normal(30)


differences, condition, weights = [1, 0.3, 0.1, 0.03, 0.01], [], {"least squares": [], "PCR, one component": []}
for difference in differences:
    runs = [experiment(difference) for _ in range(60)]
    condition.append(np.median([eq.condition_number(PCA().fit(X).eigenvalues_) for X, _ in runs]))
    for found, model in zip(weights.values(), [LeastSquares(), PCR(1)]):
        found.append(np.array([model.fit(X, y).coef_ for X, y in runs]))
    errors = ", ".join(f"{name} {eq.rmse(found[-1].ravel(), 1):.2f}" for name, found in weights.items())
    print(f"condition number {condition[-1]:5.1f}: error of a weight: {errors}")

# %%
# Figure: Redundant columns scatter the least-squares weights. One component cures it. | Lecture, The Paradox
left, right = plots.panels("paradox", 1, 2)
for (name, found), marker in zip(weights.items(), "os"):
    left.plot(*found[3].T, marker, markersize=5, label=name)
    right.loglog(condition, [eq.rmse(w.ravel(), 1) for w in found], marker + "-", label=name)
left.set(title=f"60 experiments at condition number {condition[3]:.0f}", xlabel="First weight", ylabel="Second weight")
right.set(xlabel="Condition number of the data", ylabel="RMS error of a weight")
left.legend(fontsize=11)
plt.show()

# %% [markdown]
# The data fixes the sum of the two weights well, and their difference hardly at all. Least squares estimates both
# regardless. *Principal component regression* (PCR) gives up on the direction that the data does not explore.
# Only where the sensors hardly repeat each other, at the left of the second panel, does that cost more than it gains.
#
# ## The computer suffers too
#
# Longley's six economic series all grow together. The condition number of $X^\top X$ is the square of that of $X$, so
# the normal equations lose digits even with no noise at all. We count the digits that agree with the values which NIST
# certifies for this regression. `LeastSquares` centres the data and never inverts $X^\top X$.

# %%
longley = datasets.longley()
X, y = longley.values, longley["TOTEMP"]
certified = [15.0618722713733, -0.0358191792925910, -2.02022980381683, -1.03322686717359, -0.0511041056535807]
certified += [1829.15146461355]
with_ones = np.column_stack([X, np.ones(len(X))])  # the last weight is the intercept
model = LeastSquares().fit(X, y)
for name, w in {"normal equations": eq.normal_equations(with_ones, y)[:6], "LeastSquares": model.coef_}.items():
    print(f"{name:16} {-np.log10(abs(w / certified - 1).max()):.0f} digits right")
print(f"condition number: {np.linalg.cond(with_ones):.0e} as it stands, {model.condition_number_:.0e} centred")
print("the pseudo-inverse gives the same weights:", np.allclose(model.pseudo_inverse(X) @ (y - y.mean()), model.coef_))

# %% [markdown]
# ## PCR, explicit and implicit
#
# Replace the columns by a few scores, $T = X_c P$, and regress on those: $b = (T^\top T)^{-1} T^\top y$. This matrix is
# small and diagonal, and the tiny eigenvalues are not in it. The *explicit* form predicts a test row through its
# scores, found with the training rows' mean, scale and loadings. The *implicit* form multiplies out once, $w = Pb$, and
# then needs no scores. We follow the Lecture's tips: autoscale (its "Mahalanobis scaling"), and find $P$ by NIPALS.

# %%
train, test = np.arange(16) % 4 != 2, np.arange(16) % 4 == 2
pca = PCA(3, scale="sd", solver="nipals").fit(X[train])
Xc, Xc_test = (eq.rescale(X[rows], pca.mean_, pca.scale_) for rows in (train, test))
P, y_mean = pca.loadings_, y[train].mean()

b = eq.score_coefficients(eq.project(Xc, P), y[train] - y_mean)
print("explicit:", eq.explicit_prediction(eq.project(Xc_test, P), b, y_mean).round())
print("implicit:", (y_mean + Xc_test @ eq.implicit_coefficients(P, b)).round())
print("PCR:     ", PCR(3, scale="sd").fit(X[train], y[train]).predict(X[test]).round())
print("measured:", y[test])
every = PCA(scale="sd").fit(X[train]).eigenvalues_
print(
    f"condition number: {eq.condition_number(every):.0f} with all six, {eq.condition_number(every[:3]):.1f} with three"
)

# %% [markdown]
# The cure has a price. PCA chooses its directions without looking at $y$, so a small component that matters to the
# response is thrown away with the rest. Lesson 12 meets methods that do look.
#
# ## Exercises
#
# 1. By hand, fit PCR with one component to the rows (1, 1), (2, 2), (3, 3) and the responses 10, 20, 30. What are the
#    weights $w$? Why do the normal equations fail?
# 2. Show that PCR with all six components is least squares on Longley's data.
# 3. Does dropping components help to *predict* Longley's response? Use `cross_validate(..., folds="loo")`, which
#    leaves out each year in turn.
#
# `print(refpca.explain(X, y))` works a PCR through on your own numbers.
#
# ## Answers
#
# 1. Both are 5. The columns are equal, so $X^\top X$ has no inverse.
# 2. With every component, the scores are only the centred data turned.
# 3. No: all six predict best here. Ill-conditioning makes the weights unsure, but predictions suffer only when the
#    small directions hold mostly noise, or new rows stray along them.

# %%
print("1:", teaching.check([[1, 1], [2, 2], [3, 3]], "coefficients", [5, 5], y=[10, 20, 30]))
print("2:", np.allclose(PCR(6, scale="sd").fit(X, y).coef_, model.coef_))
print("3:", cross_validate(PCR(6, scale="sd"), X, y, folds="loo").rmse.round())
