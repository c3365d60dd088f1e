# %% [markdown]
# # Digits: compression, whitening and recognition
#
# - **You need:** scores (lesson 4), reconstruction (lesson 8) and cross-validation (lesson 13).
# - **You will learn:** how PCA stores images in fewer numbers, what whitening does, and how one PCA for each class can
#   recognise a shape.
# - **Time:** about 50 minutes.
#
# A small image of a handwritten digit has 8 × 8 pixels. If we write its pixels out in one row, it is a sample with 64
# variables, and 1,797 such images make a table. Neighbouring pixels are often dark together, so the columns repeat each
# other. How few numbers do we need to draw a digit, or to tell which digit it is?
#
# All the pixels have the same unit, so we do not autoscale them. That would magnify the pixels at the edge, which are
# almost always blank. A loading has one entry for each pixel, so we can arrange its entries in a square and look at it
# as an image.

# %%
import matplotlib.pyplot as plt
import numpy as np

from refpca import PCA, ShapeClassifier, cross_validate, datasets, plots, split, validation
from refpca import equations as eq

digits = datasets.digits()
digit = digits["digit"]
X = digits.values / 16  # from 0 for a blank pixel to 1 for a black one
pca = PCA().fit(X)
print(X.shape)


def show(ax, name, images, signed=False):
    """Draw images side by side. If they are signed, blue is positive and red is negative."""
    strip = np.hstack(np.pad(images.reshape(-1, 8, 8), ((0, 0), (0, 0), (1, 1))))
    largest = abs(images).max()
    ax.imshow(
        strip,
        **({"cmap": "RdBu", "vmin": -largest, "vmax": largest} if signed else {"cmap": "Greys", "vmin": 0, "vmax": 1}),
    )
    ax.set(xticks=[], yticks=[], frame_on=False)
    ax.set_ylabel(name, rotation=0, ha="right", va="center")


# %%
# Figure: Ten digits rebuilt from fewer and fewer components, and the first ten loadings. | Slides 2, 9 and 10
top, *middle, bottom = plots.panels("compression", 5, 1, size=(10, 4.6))
show(top, "Original", X[:10])
for ax, h in zip(middle, (30, 10, 2)):
    show(ax, f"{h} components", pca.reconstruct(X[:10], keep=range(1, h + 1)))
show(bottom, "PC1 to PC10", pca.loadings_.T[:10], signed=True)
plt.show()

# %% [markdown]
# The printed notice tells us that three pixels are blank in every image, so PCA leaves them out. The notice appears
# again whenever we fit a model to these images.
#
# Each loading adds ink in some places (blue) and takes it away in others (red). With ten of them most digits can be
# read, and with 30 they are hard to tell from the originals.
#
# ## Compression
#
# To rebuild $M$ images of $N$ pixels from $h$ components, we must store $h$ scores for each image, $h$ loadings of $N$
# entries, and the mean image. That is $Mh + Nh + N$ numbers in place of $MN$. This is *compression*. We compare the
# digits with the spectra of meat from lesson 15, dividing each error by the spread of its own data.

# %%
meat = datasets.tecator().values
curves = {}
for name, table in {"digits": X, "meat spectra": meat}.items():
    cost = validation.compression(PCA(40).fit(table), table)
    spread = eq.rmse(eq.center(table, eq.column_means(table)).ravel(), 0)
    curves[name] = stored, error = cost.stored / cost.original, cost.rmse / spread
    for h in (2, 10, 30):
        print(f"{name:12} {h:2} components: {stored[h - 1]:5.1%} of the numbers, relative error {error[h - 1]:.5f}")

# %%
# Figure: Spectra compress far better than these images do. | Slides 2
ax = plots.panels("size_and_error")
for (name, (stored, error)), marker in zip(curves.items(), "os"):
    ax.semilogy(100 * stored, error, marker + "-", markersize=4, label=name)
ax.set(xlabel="Numbers stored (% of the original)", ylabel="RMSE ÷ spread (logarithmic scale)")
ax.legend(fontsize=11)
plt.show()

# %% [markdown]
# The spectra compress far better, because they are smooth: each variable is almost the same as its neighbour.
#
# ## PCA before another method
#
# Many methods use only the distances between samples. One example is t-SNE, which draws a flat map, called an
# *embedding*, in which similar samples lie close together. Distances are quicker to find with fewer columns, and the
# scores keep them almost unchanged. So it is common to replace the data by its scores first. `PCA(0.95)` keeps enough
# components for 95% of the variance.

# %%
T = PCA(0.95).fit_transform(X)
before, after = (np.linalg.norm(Z[1:] - Z[:-1], axis=1) for Z in (X, T))
print(f"{T.shape[1]} scores typically keep {np.median(after / before):.1%} of the distance between two images")

# %% [markdown]
# ## Whitening
#
# In those distances the first components count most, because their scores have the largest spread. Sometimes we want
# every component to count equally, so that fine details matter as much as the overall shape. We then divide each score
# by its standard deviation, $\sqrt\lambda$. This is called *whitening*, after white light, which holds all colours
# equally. Write $\Lambda^{-1/2}$ for the matrix with the numbers $1/\sqrt\lambda$ on its diagonal and zeros elsewhere.
# The whitened scores are then
#
# $$Z = T \Lambda^{-1/2}$$
#
# Whitened data has the identity as its covariance matrix: its cloud is round. A round cloud stays round when we turn
# it, so we may also turn it back to the original axes, with $Z P^\top$. This is *ZCA whitening* (zero-phase component
# analysis). Each of its columns still belongs to one original variable, so a whitened image is still an image. It is
# easiest to see with just two variables, so we first try a made-up cloud.

# %%
cloud = np.random.default_rng(0).standard_normal((300, 2)) @ [[1.5, 1.0], [0.3, 0.9]]
flat = PCA().fit(cloud)
scores = flat.transform(cloud)
stages = {
    "Centred": eq.center(cloud, flat.mean_),
    "Whitened scores": eq.pca_whiten(scores, flat.eigenvalues_),
    "ZCA: turned back": eq.zca_whiten(scores, flat.eigenvalues_, flat.loadings_),
}
for name, Z in stages.items():
    print(f"{name:17} covariance matrix {(eq.covariance_matrix(Z).round(2) + 0).tolist()}")

# %%
# Figure: Whitening makes a cloud round. ZCA also turns it back: follow the colours. | sneer, What sneer Doesn't Do
axes = plots.panels("whitening", 1, 3, size=(12, 4.4), sharex=True, sharey=True)
for ax, (name, Z), axis in zip(axes, stages.items(), ["Variable ", "PC", "Variable "]):
    for side, marker, label in ((scores[:, 0] > 0, "o", "upper right"), (scores[:, 0] <= 0, "s", "lower left")):
        ax.plot(*Z[side].T, marker, markersize=4, label=f"{label} half")
    ax.set(title=name, xlabel=f"{axis}1", ylabel=f"{axis}2", aspect="equal", xlim=(-5, 5), ylim=(-5, 5))
axes[0].legend(fontsize=11, loc="upper left")
plt.show()

# %% [markdown]
# Whiten only the components that hold signal. The smallest ones are mostly noise, and whitening would magnify them the
# most. Here are the digits, whitened with 15 components and with 50. To draw them, we scale the result to the spread of
# the original images and add the mean image back.

# %%
# Figure: Whitened digits are readable with 15 components, and noisy with 50. | sneer, What sneer Doesn't Do
top, *others = plots.panels("whitened_digits", 3, 1, size=(10, 2.9))
show(top, "Original", X[:10])
for ax, h in zip(others, (15, 50)):
    Z = PCA(h, whiten="zca").fit_transform(X)
    show(ax, f"ZCA, {h} components", pca.mean_ + Z[:10] * np.sqrt(pca.total_variance_ / h))
plt.show()

# %% [markdown]
# ## Recognition
#
# Now we fit a separate PCA to each of the ten digits. The PCA of the threes learns the ways in which threes vary. It
# can rebuild a new three well, but it rebuilds a seven badly. So to recognise an image, we rebuild it with all ten
# models, and choose the one that leaves the least sum of squared residuals. This sum is called $Q$, and
# `ShapeClassifier` does the work.
#
# We set a quarter of the images aside as a test set, and choose the number of components by cross-validation on the
# rest. The error is now the share of images that get the wrong digit.

# %%
train, test = split(X, test=0.25, classes=digit)
inked = X[:, X.max(axis=0) > 0]  # without the pixels that are always blank
errors = {}
for h in (1, 5, 10, 20, 40):
    [errors[h]] = cross_validate(ShapeClassifier(PCA(h)), inked[train], digit[train], folds=5).error
    print(f"{h:2} components for each digit: {errors[h]:5.1%} wrong")

model = ShapeClassifier(PCA(min(errors, key=errors.get))).fit(inked[train], digit[train])
confusion = validation.confusion_matrix(digit[test], model.predict(inked[test]))
print(f"with {model.n_components_}, {confusion.accuracy:.1%} of the {len(test)} test images are recognised")

# %%
# Figure: The digits overlap on two components, yet one PCA for each digit tells them apart. | Slides 2
left, right = plots.panels("recognition", 1, 2, size=(12, 5), width_ratios=[5, 4])
plots.scores(pca, X[test], digit[test], label="digit", ax=left)
plots.confusion(confusion, ax=right)
plt.show()

# %% tags=["check"]
assert confusion.accuracy > 0.97 and errors[40] > 3 * errors[10]

# %% [markdown]
# Too many components do harm, because every model can then rebuild almost any image. The table on the right counts the
# test images by their true digit and their predicted digit, so the mistakes are the entries off the diagonal. The test
# images came from the same collection as the training images, and may have the same writers. New writers would be a
# harder test.
#
# ## Exercises
#
# 1. With many components, "compressing" the 1,797 images takes more numbers than the pixels do. At how many components
#    does this begin? What if there are only 50 images?
# 2. Why would recognition fail if each digit's PCA had as many components as there are pixels?
# 3. Swap black and white in a test image, with `1 - inked[test[0]]`. It still gets a class. How could you tell that it
#    is not a digit? `model.errors(inked[test])` gives the ten values of $Q$ for each image.
#
# ## Answers
#
# 1. From 62. That never happens here, because three pixels are always blank and there are only 61 components. For 50
#    images it is from 28, since the loadings are then a large part of the cost.
# 2. Every model would rebuild every image exactly, so all ten errors would be zero.
# 3. Even its least $Q$ is far above that of any real test image. The next lesson turns this idea into an alarm.

# %%
h = np.arange(1, 65)
for M in (1797, 50):
    print(f"1: {M} images: from {h[eq.stored_numbers(M, 64, h) > M * 64][0]} components")
print(f"1: the table has {pca.n_components_} components")
negative, real = model.errors(1 - inked[test[0]]), model.errors(inked[test])
print(f"3: least Q {negative.min():.1f}; for real images at most {real.min(axis=1).max():.1f}")

# %% tags=["check"]
assert (X.max(axis=0) == 0).sum() == 3 and negative.min() > 5 * real.min(axis=1).max()

# %% [markdown]
# ## In the documents
#
# Slide 2 of the Slides names compression and shape recognition as uses of PCA. It gives no method for recognition, so
# one PCA for each class is our choice. Under "What sneer Doesn't Do", sneer describes reducing the data with PCA, and
# whitening it, before an embedding. For images it suggests scaling the whole matrix to the range 0 to 1. We did that by
# dividing by 16, and `scale="matrix"` does it for any table.

# %% tags=["check"]
assert digits.values.min() == 0 and digits.values.max() == 16
