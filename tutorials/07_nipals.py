# %% [markdown]
# # NIPALS: one component at a time
#
# Can we find the first component with nothing but straight-line fits, and no covariance matrix?
#
# Suppose we knew the scores $t$. Regressing each column of the centred data $E$ on them would give the loading $p$.
# Suppose we knew $p$: projecting each row on it would give $t$. NIPALS (nonlinear iterative partial least squares)
# starts from a guess and goes back and forth:
#
# $$p = \frac{E^\top t}{t^\top t}, \qquad p \leftarrow \frac{p}{\|p\|}, \qquad t = Ep$$
#
# The data must be centred first, or the fit is about zero. We start from a poor guess on purpose.

# %%
import matplotlib.pyplot as plt
import numpy as np
from matplotlib.animation import FuncAnimation

from refpca import PCA, datasets, plots
from refpca import equations as eq

X = np.random.default_rng(1).multivariate_normal([0, 0], [[1.5, 0.45], [0.45, 1.2]], 60)
E = eq.center(X, eq.column_means(X))
lam, P = eq.eigenpairs(eq.covariance_matrix(E))
P = P * eq.conventional_signs(P)

p = eq.unit_length((P[:, 1] + 0.1 * P[:, 0])[None])[0]  # nearly PC2
t = eq.project(E, p)
path = [p]
for iteration in range(1, 13):
    t, p = eq.nipals_step(E, t)
    path.append(p)
    print(f"iteration {iteration:2}: p = ({p[0]:6.3f}, {p[1]:6.3f})   variance of t {eq.score_variance(t):.4f}")
print(f"PC1 is ({P[0, 0]:.3f}, {P[1, 0]:.3f}), with eigenvalue {lam[0]:.4f}")

# %% [markdown]
# The variance of $t$ never falls, and it climbs to the first eigenvalue. A notebook plays the next cell as a film.

# %%
# Animation: NIPALS turns a poor first guess on to PC1. | Lecture, NIPALS Algorithm
ax = plots.panels("nipals", size=(6, 6))
[drops] = ax.plot([], [], color="lightgrey", linewidth=1)
ax.plot(*E.T, "o", markersize=5)
ax.axline((0, 0), P[:, 0], color="black", linestyle=":", label="PC1")
[guess] = ax.plot([], [], color=plots.COLORS[3], linewidth=2.5, label="loading p")
ax.set(xlim=(-4.3, 4.3), ylim=(-4.3, 4.3), aspect=1, xlabel="First variable", ylabel="Second variable")
ax.legend(fontsize=11, loc="upper left")


def show(iteration):
    p = path[iteration]
    t = eq.project(E, p)
    feet = eq.reconstruct(t[:, None], p[:, None], 0.0)
    drops.set_data(np.hstack([E, feet, np.full_like(E, np.nan)]).reshape(-1, 2).T)
    guess.set_data(np.outer(p, [-7, 7]))
    ax.set_title(f"Iteration {iteration}: variance of the scores {eq.score_variance(t):.3f}")


plt.rcParams["animation.html"] = "jshtml"
animation = FuncAnimation(ax.figure, show, frames=len(path), interval=500)
ax.figure.canvas.draw()  # starts it, even with no window
plt.show()
animation

# %% [markdown]
# ## The next component, and how fast
#
# Once $p$ has settled we *deflate*, $E \leftarrow E - tp^\top$. That leaves nothing along $p$, so the same loop now
# finds PC2. In this way NIPALS builds $T$ and $P$ a column at a time (the Lecture's $B$ is our $P^\top$), and stops
# when we have enough.
#
# One iteration multiplies $p$ by $C$, which stretches each eigenvector by its eigenvalue. So the error shrinks each
# time by the ratio of the next eigenvalue to this one, and close eigenvalues make NIPALS slow.

# %%
wine = datasets.wine()
pca = PCA(5, scale="sd").fit(wine)
states = list(PCA(4, scale="sd").watch_nipals(wine))
for state in (state for state in states if state.converged):
    lam_a, lam_next = pca.eigenvalues_[state.component - 1 : state.component + 1]
    print(
        f"PC{state.component}: {state.iteration:3} iterations, eigenvalue {state.eigenvalue:.4f} "
        f"(directly: {lam_a:.4f}), ratio to the next {lam_next / lam_a:.2f}"
    )

# %%
# Figure: NIPALS on the wines converges at a rate set by the ratio of neighbouring eigenvalues. | Lecture, NIPALS
ax = plots.panels("nipals_converging")
for a, dashes in enumerate(["-", "--", "-.", ":"], start=1):
    changes = [state.change for state in states if state.component == a]
    ratio = pca.eigenvalues_[a] / pca.eigenvalues_[a - 1]
    ax.semilogy(range(1, len(changes) + 1), changes, dashes, linewidth=2, label=f"PC{a}: ratio {ratio:.2f}")
ax.set(xlabel="Iteration", ylabel="Change in the loading")
ax.legend(fontsize=11)
plt.show()

# %% [markdown]
# ## A trap at the start
#
# Textbooks start from the column with the most variance. If that column is exactly a later component, the loop stays
# on it for ever, and looks converged. Our solver starts from a seeded mix of all the columns.

# %%
a, b = np.array([1.0, 1, -1, -1]), np.array([1.0, -1, 1, -1])
trap = np.column_stack([1.2 * a, b, b])
t = trap[:, 0]
for _ in range(100):
    t, p = eq.nipals_step(trap, t)
print(f"from the largest column: {eq.score_variance(t):.2f}")
print(f"from a mix of columns:   {PCA(1, solver='nipals').fit(trap).eigenvalues_[0]:.2f}")

# %% [markdown]
# Why keep NIPALS, when a library finds eigenvectors at once? It finds only the components asked for; it is the pattern
# for PLS (lesson 12); and its sums can skip missing cells (lesson 16).
#
# ## Exercises
#
# 1. Run the loop to the end on `E`, deflate with `eq.deflate`, and find PC2. How many iterations does PC2 need?
# 2. Two eigenvalues have the ratio 0.99. About how many iterations gain six digits?
# 3. Fit the wines with the solvers `covariance`, `gram`, `svd`, `lanczos` and `nipals`. Do the loadings agree?
#
# `print(refpca.explain(X, method="nipals"))` works through the iterations on your own numbers.
#
# ## Answers
#
# 1. One. With two variables, deflation leaves a single direction.
# 2. About 1,375, from $0.99^n = 10^{-6}$.
# 3. Yes, signs included.

# %%
t = E[:, 0]
for _ in range(100):
    t, p = eq.nipals_step(E, t)
left = eq.deflate(E, t, p)
print(f"1: {eq.score_variance(eq.nipals_step(left, left[:, 0])[0]):.4f}, and the second eigenvalue is {lam[1]:.4f}")
print(f"2: {np.log(1e-6) / np.log(0.99):.0f}")
for solver in ("covariance", "gram", "svd", "lanczos", "nipals"):
    print("3:", solver, np.allclose(PCA(5, scale="sd", solver=solver).fit(wine).loadings_, pca.loadings_))
