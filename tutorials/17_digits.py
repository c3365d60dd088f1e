# %% [markdown]
# # Digits: compression, whitening and recognition
#
# Slide 2 says that PCA can compress data and recognise shapes. How well does it do on handwriting?
#
# An image of 8 × 8 pixels is a row of 64 variables, and a loading can be folded back into an image. The pixels share a
# unit, so we scale the whole matrix to the range 0 to 1, as sneer suggests for images.

# %%
import matplotlib.pyplot as plt
import numpy as np

from refpca import PCA, ShapeClassifier, cross_validate, datasets, plots, split, validation
from refpca import equations as eq

digits = datasets.digits()
X, digit = digits.values, digits["digit"]
pca = PCA(scale="matrix").fit(X)


def show(axes, rows):
    """A row of images for each name. Negative values are red."""
    for ax, (name, images) in zip(axes, rows.items()):
        framed = np.pad(images.reshape(-1, 8, 8), ((0, 0), (0, 0), (1, 1)))
        ax.imshow(np.hstack(framed), cmap="RdGy", vmin=-abs(images).max(), vmax=abs(images).max())
        ax.set(xticks=[], yticks=[], frame_on=False)
        ax.set_ylabel(name, rotation=0, ha="right", va="center")


# %% [markdown]
# ## Compression
#
# In place of $MN$ pixels we store $h$ scores for each image, $h$ loadings and the mean: $Mh + Nh + N$ numbers. The same
# holds for spectra, which compress far better because neighbouring channels are so alike.

# %%
meat = datasets.tecator()
costs = {"digits": validation.compression(pca, X), "meat spectra": validation.compression(PCA(40).fit(meat), meat)}
for name, cost in costs.items():
    for h in (2, 10, 30):
        print(
            f"{name}, {h:2} components: {cost.stored[h - 1] / cost.original:5.1%} stored, error {cost.rmse[h - 1]:.2g}"
        )

# %%
# Figure: The first ten loadings as images, and ten digits rebuilt from more and more components. | Slides 2, 9 and 10
rows = {"PC1 to PC10": pca.loadings_.T[:10]}
rows |= {f"{h} components": pca.reconstruct(X[:10], keep=range(1, h + 1)) for h in (2, 10, 30)}
show(plots.panels("compression", 5, 1, size=(10, 4.6)), rows | {"Original": X[:10]})
plt.show()

# %%
# Figure: Stored size against error, for images and for spectra. | Slides 2
ax = plots.panels("size_and_error")
for (name, cost), data, marker in zip(costs.items(), [X, meat.values], "os"):
    spread = eq.rmse(eq.center(data, eq.column_means(data)).ravel(), 0)
    ax.semilogy(100 * cost.stored[:40] / cost.original, cost.rmse[:40] / spread, marker + "-", markersize=4, label=name)
ax.set(xlabel="Numbers stored (% of the original)", ylabel="RMS error ÷ spread of the data")
ax.legend(fontsize=11)
plt.show()

# %% [markdown]
# ## Before an embedding: reduce, and perhaps whiten
#
# An embedding such as t-SNE spends its time on distances between samples. Scores keep nearly all of those distances in
# far fewer columns, so sneer's advice is to compute them once beforehand: `PCA(0.95).fit_transform(X)`.
#
# *Whitening* goes on to divide each score by its standard deviation, so that fine detail counts as much as broad
# strokes. ZCA whitening then turns the result back to the pixels, so that it still looks like an image. Whiten only
# components that hold signal: the smallest are mostly noise, and would be magnified most.

# %%
T = PCA(0.95).fit_transform(X)
before, after = (np.linalg.norm(Z[1:] - Z[:-1], axis=1) for Z in (X, T))
print(f"{T.shape[1]} scores keep a median {np.median(after / before):.1%} of the distance from one image to the next")
lam, P = pca.eigenvalues_[:30], pca.loadings_[:, :30]
T = pca.transform(X)[:, :30]
white, zca = eq.pca_whiten(T, lam), eq.zca_whiten(T, lam, P)  # or PCA(30, whiten=True) and PCA(30, whiten="zca")
print("whitened scores have the covariance matrix I:", np.allclose(eq.covariance_matrix(white), np.eye(30)))

# %%
# Figure: ZCA whitening keeps an image in place and brings out its fine detail. | sneer, What sneer Doesn't Do
rows = {"Original": X[:10], "Centred": eq.center(X[:10], pca.mean_), "ZCA, 30 components": zca[:10]}
show(plots.panels("whitening", 3, 1, size=(10, 2.8)), rows)
plt.show()

# %% [markdown]
# ## Recognition
#
# Fit one PCA to each digit. The model of the threes has learnt how threes vary, so it rebuilds a new three well and a
# seven badly. `ShapeClassifier` gives an image to the class that leaves the least error, $Q$. We take the fewest
# components whose cross-validated error is within one standard error of the least.

# %%
train, test = split(X, classes=digit)
trial = cross_validate(ShapeClassifier(PCA(20, scale="matrix")), X[train], digit[train], folds=5)
model = ShapeClassifier(PCA(trial.one_standard_error, scale="matrix")).fit(X[train], digit[train])
confusion = validation.confusion_matrix(digit[test], model.predict(X[test]))
print(f"chose {model.n_components_} components of the 20 tried; {confusion.accuracy:.1%} of {len(test)} are right")

# %%
# Figure: The digits overlap on two components, yet one PCA for each tells them apart. | Slides 2
left, right = plots.panels("recognition", 1, 2, size=(12, 5), width_ratios=[5, 4])
plots.scores(pca, X[test], digit[test], label="digit", ax=left)
plots.confusion(confusion, ax=right)
plt.show()

# %% [markdown]
# The test images were drawn from the same pool as the training images, so they may share writers. New writers would
# be a harder test.
#
# ## Exercises
#
# 1. From how many components on does "compressing" the 1,797 images take more room than the pixels? And for only 50?
# 2. Why does recognition fail with as many components as pixels?
# 3. Turn a test image into its negative, `16 - image`. It still gets a class. How could you tell that it is no digit?
#
# ## Answers
#
# 1. From 62, which is more than their rank. For 50 images, from 28: the loadings are then a large part of the cost.
# 2. Every class would rebuild every image exactly, and all the errors would be zero.
# 3. Even its least $Q$ is far above that of any test image. The next lesson turns this into a limit.

# %%
h = np.arange(1, 65)
print("1:", [int(h[eq.stored_numbers(M, 64, h) > M * 64][0]) for M in (1797, 50)], "and the rank is", pca.n_components_)
print(f"3: {model.errors(16 - X[test[0]]).min():.1f} against at most {model.errors(X[test]).min(axis=1).max():.1f}")
