# %% [markdown]
# # The singular value decomposition
#
# - **You need:** eigenvectors and scores (lessons 3 and 4), and reconstruction (lesson 8).
# - **You will learn:** what the singular value decomposition is, how to read a PCA from it, and what the rank of a
#   matrix is.
# - **Time:** about 45 minutes.
#
# Many programs do PCA without ever calculating a covariance matrix. They use something called the *singular value
# decomposition*, or SVD. What is it, and why does it give the same answer?
#
# Here is the idea as a picture. We start with a round cloud, and turn it into the centred marks of our five students in
# two moves. The grey circle and the two black lines are there to show the moves.

# %%
import matplotlib.pyplot as plt
import numpy as np

from refpca import PCA, datasets, plots
from refpca import equations as eq
from refpca.equations import beyond

X = np.array([[6.0, 7], [10, 11], [12, 6], [14, 11], [18, 15]])  # the five students
Xc = eq.center(X, eq.column_means(X))
pca = PCA().fit(X)
T, P = pca.transform(X), pca.loadings_
sigma = np.linalg.norm(T, axis=0)  # the length of each column of scores
U = T / sigma

# %%
# Figure: Any centred data is a round cloud that has been stretched along the axes and then turned.
axes = plots.panels("stretch_and_turn", 1, 3, size=(12, 4.3))
angles = np.linspace(0, 2 * np.pi, 200)
circle = np.column_stack([np.cos(angles), np.sin(angles)])
moves = {"A round cloud": np.eye(2), "Stretched: the scores": np.diag(sigma), "Turned: the data": np.diag(sigma) @ P.T}
for ax, (title, move), limit in zip(axes, moves.items(), [1.2, 12, 12]):
    ax.plot(*(circle @ move).T, color="lightgrey")
    for tip, dashes in zip(move, ["-", "--"]):
        ax.plot([0, tip[0]], [0, tip[1]], color="black", linestyle=dashes, linewidth=1)
    ax.scatter(*(U @ move).T, c=plots.COLORS[:5], s=70, zorder=3)
    ax.set(title=title, xlim=(-limit, limit), ylim=(-limit, limit), aspect=1)
for ax, formula in zip(axes, ["$U$", r"$U\Sigma = T$", r"$U\Sigma P^\top = X_c$"]):
    ax.set_xlabel(formula)
plt.show()

# %% [markdown]
# ## From the scores to the SVD
#
# Read the picture from right to left, and you will see that we already know both moves. If we keep all the components,
# the centred data is $X_c = TP^\top$. Multiplying by $P^\top$ is the turn. (For some choices of sign it also mirrors.)
#
# The columns of $T$ have different lengths. We write $\sigma_a$ (sigma) for the length of column $a$. Divide each
# column by its length, and call the resulting matrix $U$. To get $T$ back, we multiply $U$ by a matrix $\Sigma$ that
# has the lengths on its diagonal and zeros elsewhere. (This capital sigma is the name of a matrix, and not the sign for
# a sum.) That is the stretch. Together,
#
# $$X_c = U \Sigma P^\top.$$
#
# This is the SVD. Every matrix can be written in this way, whatever its shape.
#
# - The columns of $P$ are our components. They are also called the *right singular vectors*, and most books write $V$.
# - The columns of $U$ are the *left singular vectors*. They have length 1. They are also at right angles to each other,
#   because the scores are uncorrelated. That is why the first cloud is round: it has the same variance in every
#   direction.
# - The numbers $\sigma_1 \ge \sigma_2 \ge \dots$ are the *singular values*. They are never negative.
#
# The squared length of a column of scores is $M - 1$ times its variance. So the singular values give the eigenvalues:
#
# $$\lambda_a = \frac{\sigma_a^2}{M - 1}$$
#
# For the students, $\sigma_1 = \sqrt{4 \times 29} = 10.77$ and $\sigma_2 = \sqrt{4 \times 4} = 4$. NumPy can find all
# three matrices directly from $X_c$. It returns $P^\top$, and it may choose other signs than we do.

# %%
U, sigma, P_transposed = np.linalg.svd(Xc, full_matrices=False)
signs = eq.conventional_signs(P_transposed.T)
U, P = U * signs, P_transposed.T * signs  # change the sign of both, and their product stays the same
print("singular values:", sigma.round(2))
print(P)
print("U times sigma gives the scores:", np.allclose(U * sigma, T))
print("eigenvalues by the SVD:", PCA(solver="svd").fit(X).eigenvalues_)

# %% tags=["check"]
assert np.allclose(U * sigma, T) and np.allclose(sigma**2 / 4, [29, 4]) and np.allclose(U.T @ U, np.eye(2))

# %% [markdown]
# Two mistakes are common. One is to forget to centre: the SVD does not do it for you. The other is to report the
# singular values as if they were the eigenvalues.
#
# ## A matrix as a sum of layers
#
# We can also multiply out the SVD one component at a time. With $u_a$ for column $a$ of $U$, it becomes
#
# $$X_c = \sigma_1 u_1 p_1^\top + \sigma_2 u_2 p_2^\top + \dots$$
#
# Each term is a whole table, which we may call a layer. A layer is very simple: all its rows are multiples of the same
# vector $p_a$. The singular value says how strong the layer is. The sum of the first $h$ layers is the reconstruction
# of lesson 8, before we add the mean. No other sum of $h$ such layers has a smaller error.

# %%
# Figure: The first three layers of 30 autoscaled wines, ten of each cultivar. Blue is positive, and red is negative.
wine = datasets.wine()
rows = np.concatenate([np.flatnonzero(wine["cultivar"] == cultivar)[:10] for cultivar in (1, 2, 3)])
Xs = eq.autoscale(wine.values[rows])
model = PCA(3).fit(Xs)
layers = [model.reconstruct(Xs, keep=[a]) for a in (1, 2, 3)]
titles = ["The table", *(f"{sign} layer {a + 1}, σ = {np.linalg.norm(layers[a]):.1f}" for a, sign in enumerate("=++"))]
axes = plots.panels("layers", 1, 5, size=(12, 4.6), sharey=True)
for ax, title, table in zip(axes, [*titles, "+ all the others"], [Xs, *layers, Xs - sum(layers)]):
    image = ax.imshow(table, cmap="RdBu", vmin=-3, vmax=3, aspect="auto", extent=(0.5, 13.5, 30.5, 0.5))
    ax.set(title=title, xlabel="Variable", xticks=[1, 5, 9, 13])
axes[0].set_ylabel("Wine")
plt.colorbar(image, ax=axes, extend="both")
plt.show()

# %% [markdown]
# The number of layers that a matrix needs, which is the number of singular values that are not zero, is called its
# *rank*. It is the number of directions in which the cloud has any thickness. A centred table has a rank of at most
# $N$, and at most $M - 1$. The rank is lower if some column can be made by adding multiples of the others. For example,
# the total of the two marks is a third column, but it adds no third direction.

# %%
with_total = np.column_stack([Xc, Xc.sum(axis=1)])
print("singular values:", np.linalg.svd(with_total, compute_uv=False).round(2))

# %% [markdown]
# ## Rows and columns play the same part
#
# Put the SVD into $X_c^\top X_c$ and into $X_c X_c^\top$. Since $U^\top U = I$ and $P^\top P = I$, we get
#
# $$X_c^\top X_c = P\,\Sigma^2 P^\top, \qquad X_c X_c^\top = U\,\Sigma^2 U^\top.$$
#
# Multiply the first on the right by $P$, and you get $P\,\Sigma^2$. So the matrix only multiplies each column of $P$ by
# a number, $\sigma_a^2$, and those columns are its eigenvectors. The same holds for the second matrix and $U$.
#
# The first matrix compares the variables with each other. Divided by $M - 1$, it is the covariance matrix, with the
# eigenvectors $P$. The second compares the samples with each other. Divided by $M - 1$, it is called the *Gram matrix*,
# and it has the eigenvectors $U$. Apart from extra zeros, the two have the same eigenvalues.

# %%
print("covariance matrix:", eq.eigenpairs(eq.covariance_matrix(Xc))[0].round(6))
print("Gram matrix:      ", abs(eq.eigenpairs(beyond.gram_matrix(Xc))[0]).round(6))

# %% [markdown]
# So we can work with whichever is smaller. That saves a great deal of time when there are few samples and thousands of
# variables. The SVD uses neither, and the next lesson shows why that makes it more accurate.
#
# ## Exercises
#
# 1. A centred table has 11 rows, and the singular values 20, 10 and 0. Find its eigenvalues, their shares and its rank.
# 2. What is the error of its reconstruction from one component?
# 3. Take the SVD of the students' marks without centring, with `np.linalg.svd(X)`. Where does the first right singular
#    vector point?
#
# ## Answers
#
# 1. Square them and divide by 10: the eigenvalues are 40, 10 and 0. The shares are 80%, 20% and 0%. The rank is 2.
# 2. The error is $M - 1$ times the eigenvalues left out, which is the sum of the squared singular values left out. That
#    is 100.
# 3. It points almost exactly at the mean of the cloud, as in lesson 5. Here that happens to be near PC1, but in general
#    it is not.

# %%
print("3: first right singular vector", abs(np.linalg.svd(X)[2][0]).round(2))
print("3: direction of the mean      ", eq.unit_length(np.array([pca.mean_]))[0].round(2))

# %% tags=["check"]
table = np.linalg.qr(eq.center(Xs[:11, :3], Xs[:11, :3].mean(axis=0)))[0] * [20, 10, 0] @ model.loadings_.T
assert np.allclose(PCA().fit(table).eigenvalues_, [40, 10])
assert np.allclose(PCA().fit(table).explained_variance_ratio_, [0.8, 0.2])
assert np.isclose(((table - PCA(1).fit(table).reconstruct(table)) ** 2).sum(), 100)

# %% [markdown]
# ## In the documents
#
# The SVD is not in the documents. The Lecture's $X \approx TB$ is the sum of the first layers, and its "PCA in Data
# Space" works with the products of pairs of samples, as the Gram matrix does. Lesson 22 takes that up.
