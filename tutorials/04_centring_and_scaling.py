# %% [markdown]
# # Nothing, centring or autoscaling
#
# The same 178 wines give three different first components. Which one is right?
#
# PC1 always captures the largest sum of squares in the matrix that it is handed. *Preprocessing* changes that matrix,
# and so decides which sum of squares counts. Its purpose is to bring forward the signal that we want and to push back
# *clutter*, the Intro's word for everything else: noise, interference, or just a choice of units.

# %%
import matplotlib.pyplot as plt
import numpy as np

from refpca import PCA, datasets, plots
from refpca import equations as eq

# %% [markdown]
# ## Three choices
#
# - **Nothing.** Squares are measured from zero. For data far from zero, PC1 just points at the cloud.
# - **Centring** subtracts each column's mean (Intro, eq. 1 and 2). Squares are measured from the middle of the cloud,
#   so PC1 follows its spread. A variable with large numbers has a large spread, and a large say.
# - **Autoscaling** also divides by each column's standard deviation (eq. 4 and 5). Every variable gets the same say.

# %%
cloud = np.random.default_rng(0).multivariate_normal([3, 6], [[0.16, -0.5], [-0.5, 2.5]], 60)
mean = eq.column_means(cloud)
versions = {"Nothing": cloud, "Centred": eq.center(cloud, mean), "Autoscaled": eq.autoscale(cloud)}
directions = {name: PCA(1, center=False).fit(Z).loadings_[:, 0] for name, Z in versions.items()}
for name, p in directions.items():
    print(f"{name:10} PC1 = {p.round(2)}")
print("direction of the mean:", eq.unit_length(mean[None])[0].round(2))

# %%
# Figure: PC1 points at the cloud, then along its wider variable, then along what both share. | Intro, eq. 1 to 5
axes = plots.panels("three_first_components", 1, 3, size=(12, 4.2))
for ax, (name, Z) in zip(axes, versions.items()):
    ax.plot(*Z.T, "o", markersize=4)
    ax.axline((0, 0), directions[name], color=plots.COLORS[3], label="PC1")
    ax.plot(0, 0, "k+", markersize=14, markeredgewidth=2, label="zero")
    ax.set(title=name, xlabel="First variable", ylabel="Second variable")
    ax.axis("equal")
axes[0].legend(fontsize=11, loc="lower right")
plt.show()

# %% [markdown]
# ## The wines
#
# Thirteen chemical measurements, in unlike units, on wines of three cultivars. Proline has numbers in the hundreds,
# and most of the others are below ten.

# %%
wine = datasets.wine()
models = {"Nothing": PCA(2, center=False), "Centred": PCA(2), "Autoscaled": PCA(2, scale="sd")}
for name, pca in models.items():
    p = pca.fit(wine).loadings_[:, 0]
    largest = ", ".join(f"{wine.columns[n]} {p[n]:.3f}" for n in np.argsort(-abs(p))[:2])
    print(f"{name:10} PC1 holds {pca.explained_variance_ratio_[0]:.1%}; largest loadings: {largest}")

# %%
# Figure: The wines under three kinds of preprocessing. Autoscaling parts the cultivars best. | Intro, eq. 2 and 5
axes = plots.panels("wine_three_ways", 1, 3)
for ax, (name, pca) in zip(axes, models.items()):
    plots.scores(pca, wine, wine["cultivar"], label="cultivar", ax=ax).set_title(name)
for ax in axes[:2]:
    ax.get_legend().remove()
plt.show()

# %% [markdown]
# Centred, PC1 holds 99.8% of the variance, and is proline and next to nothing else. Autoscaled, it holds only 36.2%,
# but it draws on many variables and the cultivars come apart. A large share is no proof of a good model.
#
# Each PC1 is the right answer to its own question. Autoscale when the units differ. When they are the same and size
# means something, as across a spectrum, centre only: scaling would blow up the channels that hold nothing but noise.
#
# A *biplot* adds each variable's loadings as an arrow. Wines that lie far along an arrow tend to be high in it.

# %%
# Figure: A biplot of the autoscaled wines: which variables set each cultivar apart. | Intro, eq. 5
ax = plots.panels("wine_biplot", size=(9, 6))
plots.biplot(models["Autoscaled"], wine, wine["cultivar"], label="cultivar", ax=ax)
plt.show()

# %% [markdown]
# ## Exercises
#
# 1. What do all the eigenvalues of the autoscaled wines add up to, and why?
# 2. Divide proline by 1,000, as a change of units would. What happens to the centred PC1, and to the autoscaled one?
# 3. Autoscale the spectra of `datasets.four_peaks()` and keep four components. Is the reconstruction nearer to the
#    truth than with centring?
#
# ## Answers
#
# 1. To 13. They add up to the total variance, and each of the 13 columns has variance 1.
# 2. Magnesium, with the next largest spread, takes over the centred PC1. The autoscaled one does not change.
# 3. No, it is further: the empty channels' noise now weighs as much as the peaks.

# %%
print(f"1: {PCA(scale='sd').fit(wine).eigenvalues_.sum():.1f}")
changed = wine.values / np.where(np.array(wine.columns) == "proline", 1000, 1)
unchanged = np.allclose(PCA(2, scale="sd").fit(changed).loadings_, models["Autoscaled"].loadings_)
print("2:", wine.columns[PCA(1).fit(changed).loadings_.argmax()], "leads; autoscaled loadings unchanged:", unchanged)
spectra = datasets.four_peaks()
for scale in ("none", "sd"):
    rebuilt = PCA(4, scale=scale).fit(spectra).reconstruct(spectra)
    print(f"3: scale={scale}: RMS error {eq.rmse(spectra.truth.ravel(), rebuilt.ravel()):.4f}")
