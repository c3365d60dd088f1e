# %% [markdown]
# # Ten points, from mean to reconstruction
#
# Ten samples were each measured twice. Could one number a sample say nearly as much as the two?
#
# Principal component analysis (PCA) answers in five steps, and this lesson takes them one at a time on the ten points
# of Lindsay Smith's *A tutorial on Principal Components Analysis*. Each step is one short function in
# `refpca.equations`: open it and read it as you go. The data is a matrix $X$ with $M$ samples in its rows and $N$
# variables in its columns.
#
# The course follows four documents. The *Slides* are Adam Day's *Principal Component Analysis*; the *Intro* is
# Eigenvector Research's *Advanced Preprocessing: Introduction*; *sneer* is the *Preprocessing* page of that package's
# documentation; and the *Lecture* is *Principal Component Regression Analysis*.

# %%
import matplotlib.pyplot as plt
import numpy as np

from refpca import PCA, datasets, plots, teaching
from refpca import equations as eq

X = datasets.smith().values
print(X.T)

# %% [markdown]
# ## Step 1: centre
#
# We care how the samples differ from each other, so we measure each from the average sample:
# $X_c = X - \mathbf{1}\bar x^\top$.

# %%
mean = eq.column_means(X)
Xc = eq.center(X, mean)
print("mean:", mean)
print(Xc.T.round(2))

# %% [markdown]
# ## Step 2: the covariance matrix
#
# $C = X_c^\top X_c / (M - 1)$ holds each variable's variance on its diagonal. The other entry, 0.615, is large and
# positive: a sample that is high on one variable tends to be high on the other, so the two partly repeat each other.

# %%
C = eq.covariance_matrix(Xc)
print(C.round(4))

# %% [markdown]
# ## Step 3: eigenvectors
#
# Look along a direction $p$ of length 1, and the data has variance $p^\top C p$. The direction that makes this largest
# solves $Cp = \lambda p$: it is an eigenvector of $C$, and its eigenvalue $\lambda$ is that variance. We call it PC1.
# There are as many eigenvectors as variables, at right angles to each other. They are the columns of $P$, the
# *loadings*. Since $-p$ serves as well as $p$, programs differ in sign; ours makes the largest entry positive.

# %%
lam, P = eq.eigenpairs(C)
P = P * eq.conventional_signs(P)
print("eigenvalues:", lam.round(4))
print("shares:     ", eq.variance_shares(lam, lam.sum()).round(3))
print(P.round(4))

# %%
# Figure: Of all directions, PC1 has the most variance and PC2 the least. | Slides 7
degrees = np.arange(-90, 91)
variance = [eq.variance_along(C, np.array([np.cos(a), np.sin(a)])) for a in np.radians(degrees)]
ax = plots.panels("variance_by_direction")
ax.plot(degrees, variance, color="grey")
for a, marker in enumerate("os"):
    angle = np.degrees(np.arctan(P[1, a] / P[0, a]))
    ax.plot(angle, lam[a], marker, markersize=10, label=f"PC{a + 1}: eigenvalue {lam[a]:.3f}")
ax.set(xlabel="Direction (degrees from the first variable)", ylabel="Variance along it", xticks=range(-90, 91, 45))
ax.legend(fontsize=11)
plt.show()

# %% [markdown]
# ## Step 4: scores
#
# The *scores* $T = X_c P$ are the same points, read off along the new axes. Their covariance matrix is diagonal: the
# new variables repeat nothing, and their variances are the eigenvalues.
#
# Slide 10 says that projecting on every component gives the data back. Strictly, it gives the data centred and turned
# (and, with these signs, mirrored). To get $X$ we must turn it back with $P^\top$ and add the mean.

# %%
T = eq.project(Xc, P)
print("variances of the scores:", eq.variances(T).round(4))
print("the scores are uncorrelated:", np.allclose(eq.covariance_matrix(T), np.diag(lam)))
print("T is X:", np.allclose(T, X), "   T P' + mean is X:", np.allclose(eq.reconstruct(T, P, mean), X))

# %% [markdown]
# ## Step 5: keep less, and reconstruct
#
# The components that we keep, side by side, are the *feature vector* $P_K$. With PC1 alone, the reconstruction
# $\hat X = T_K P_K^\top + \mathbf{1}\bar x^\top$ moves each point straight on to a line. The squared moves add up to
# $M - 1$ times the eigenvalue left out, and no other line does better.

# %%
P1 = eq.feature_vector(P, [1])
X_hat = eq.reconstruct(eq.project(Xc, P1), P1, mean)
print(f"squared error: {((X - X_hat) ** 2).sum():.4f}   9 times the second eigenvalue: {9 * lam[1]:.4f}")

# %%
# Figure: Smith's points with their components, turned into scores, and rebuilt from PC1. | Slides 7, 9 and 10
data, turned, rebuilt = plots.panels("ten_points", 1, 3, size=(12, 4.2))
for a in range(2):
    tip = mean + np.sqrt(lam[a]) * P[:, a]
    data.annotate("", tip, mean, arrowprops={"arrowstyle": "-|>", "color": "black", "lw": 2, "shrinkA": 0})
    data.text(*tip + [0.15, -0.15], f"PC{a + 1}", fontsize=12)
data.plot(*X.T, "o")
data.set(title="The data and its components", xlabel="x", ylabel="y", xlim=(0, 3.5), ylim=(0, 3.5), aspect=1)
turned.axhline(0, color="lightgrey")
turned.plot(*T.T, "o")
turned.set(title="The scores: centred and turned", xlabel="PC1", ylabel="PC2", xlim=(-2, 2), ylim=(-2, 2), aspect=1)
rebuilt.axline(mean, mean + P[:, 0], color="lightgrey")
rebuilt.plot([X[:, 0], X_hat[:, 0]], [X[:, 1], X_hat[:, 1]], color="grey")
rebuilt.plot(*X.T, "o", label="data")
rebuilt.plot(*X_hat.T, "s", markersize=5, label="reconstruction")
rebuilt.set(title="Rebuilt from PC1 alone", xlabel="x", ylabel="y", xlim=(0, 3.5), ylim=(0, 3.5), aspect=1)
rebuilt.legend(fontsize=11)
plt.show()

# %% [markdown]
# So yes: one score a sample keeps 96.3% of the variance. From now on the model `PCA` takes the five steps for us, by
# calling the same functions.
#
# The Slides put samples in columns, so their matrices are ours transposed: *row data adjust* is $X_c^\top$, the *row
# feature vector* is $P_K^\top$, and the *final data* is $T^\top$.

# %%
pca = PCA().fit(X)
print(pca)
print("the same reconstruction:", np.allclose(pca.reconstruct(X, keep=[1]), X_hat))

# %% [markdown]
# ## Exercises
#
# 1. Put your own name in the cell below and work the problem with a pencil. `teaching.check` marks each step, and
#    names the likely mistake in a wrong answer, as it does here for a slip in the covariance.
# 2. Reconstruct Smith's points from PC2 alone. Predict the squared error first.
# 3. Run `print(teaching.explain(X))`, and find each of the five steps in it. Then try it on numbers of your own.

# %%
problem = teaching.exercise("your name")
print(problem)
print(teaching.check(problem, "covariance", lambda Xc: Xc.T @ Xc / len(Xc)))

# %% [markdown]
# ## Answers
#
# 1. `print(problem.key)` works every step of that student's problem.
# 2. PC1 is now the one left out, so the error is 9 times 1.284, or 11.556.
# 3. It gives the formula, the source and the numbers of each step.

# %%
print(f"2: {((X - pca.reconstruct(X, keep=[2])) ** 2).sum():.3f}")
