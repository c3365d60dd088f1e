# %% [markdown]
# # Cleaning spectra
#
# - **You need:** reconstruction from chosen components (lesson 8), and the RMSE (lesson 10).
# - **You will learn:** how to take noise and unwanted shapes out of spectra with PCA, and how to recognise the cases in
#   which this fails.
# - **Time:** about 50 minutes.
#
# Shine light on some drugs and they glow, with peaks at wavelengths of their own. This is *fluorescence*. But the
# detector records other things too, which we call *clutter*: random noise, light reflected from the lamp, a *ripple* (a
# small regular wave) from the electrical supply, and *flicker* (changes in the brightness of the lamp). PCA splits
# spectra into shapes. Can we keep the shapes of the drug, and throw away the shapes of the clutter?
#
# We simulate 200 spectra with four peaks of random heights, and add each kind of clutter in turn. Since we know the
# true spectra, we can measure how near each method comes to them.

# %%
import matplotlib.pyplot as plt
import numpy as np

from refpca import PCA, LeastSquares, datasets, plots
from refpca import equations as eq
from refpca.preprocessing import ProjectOut, SavitzkyGolay, UnitLength

plain = datasets.four_peaks(200)
glare = datasets.four_peaks(reflection=5)
hum = datasets.four_peaks(interference=0.3)
flicker = datasets.four_peaks(fluctuation=0.3)
truth = plain.truth  # the same whatever clutter we add


def error(X):
    """How far these spectra are from the truth."""
    return eq.rmse(truth.ravel(), X.ravel())


def report(versions):
    for name, X in versions.items():
        print(f"RMSE {error(X):.3f}  {name}")


def compare(axes, versions):
    """Draw one spectrum in each version, with its truth."""
    for ax, (name, X) in zip(axes, versions.items()):
        ax.plot(plain.wavelengths, X[1])
        ax.plot(plain.wavelengths, truth[1], "k--", linewidth=1, label="truth")
        ax.set(title=name, xlabel="Wavelength (nm)", ylabel="Intensity")
    axes[-1].legend(fontsize=11, loc="upper right")


# %%
# Figure: One spectrum with four kinds of clutter. | Slides 11
kinds = {"Noise": plain, "Reflection": glare, "Ripple": hum, "Flicker": flicker}
compare(plots.panels("clutter", 2, 2, size=(10, 6.4)).ravel(), {name: data.values for name, data in kinds.items()})
plt.show()

# %% [markdown]
# ## Noise
#
# Noise has no shape of its own. It is spread thinly over all the components, while the peaks lie in only four. So we
# rebuild each spectrum from those four, and most of the noise is left out.
#
# The usual alternative is *smoothing*, which replaces each point with a value taken from its neighbours. The
# Savitzky-Golay filter does this by fitting a small parabola around each point. Smoothing sees only one spectrum at a
# time, while PCA learns the shapes from all of them.

# %%
versions = {
    "Measured": plain.values,
    "Smoothed": SavitzkyGolay().fit_transform(plain.values),
    "Four components": PCA(4).fit(plain).reconstruct(plain.values),
}
report(versions)

# %% tags=["check"]
assert error(versions["Four components"]) < error(versions["Smoothed"]) < error(plain.values)

# %%
# Figure: Keeping four components removes more noise than smoothing does. | Slides 10 and 11
compare(plots.panels("noise", 1, 3, sharey=True), versions)
plt.show()

# %% [markdown]
# ## Reflected light
#
# The reflection is large and changes from one spectrum to the next. It varies more than the peaks do, so it becomes
# PC1, and the peaks move to PC2 to PC5. The obvious remedy is to rebuild the spectra without PC1.
#
# That is not enough. Components describe only the *differences* from the mean spectrum. When we add the mean back, the
# *average* reflection comes back with it. We must take the shape $p$ of PC1 out of the mean as well. To *project out* a
# shape is to find a spectrum's score along it, and to subtract that much of the shape:
#
# $$x \leftarrow x - (x^\top p)\, p$$
#
# The option `remove` does this to the mean, besides leaving the component out.

# %%
pca = PCA(5).fit(glare)
versions = {
    "Measured": glare.values,
    "PC1 left out": pca.reconstruct(glare.values, keep=[2, 3, 4, 5]),
    "PC1 removed from the mean too": pca.reconstruct(glare.values, remove=[1]),
}
report(versions)

# %% tags=["check"]
assert error(versions["PC1 left out"]) > 1 and error(versions["PC1 removed from the mean too"]) < error(plain.values)

# %%
# Figure: A reflection disappears only when its shape is taken out of the mean as well. | Slides 11
compare(plots.panels("reflection", 1, 3, sharey=True), versions)
plt.show()

# %% [markdown]
# ## Where it fails: a reflection on top of a peak
#
# Projecting out a shape removes everything that resembles it. If the reflection lies at the same wavelengths as some
# peaks, part of those peaks goes with it.
#
# It helps to record *blanks*, which are spectra taken with no sample in the instrument. They hold only clutter, so the
# step `ProjectOut` can learn the clutter's shape from them, and we need not guess which component it is. Even this
# cannot give back the lost part of the peaks. But the cleaned spectrum depends only on the peaks, and not on how strong
# the reflection was. So a regression on the scores can still find the heights of the peaks.

# %%
overlap = datasets.four_peaks(reflection=5, reflection_at=500)
blanks = datasets.four_peaks(30, reflection=5, reflection_at=500, blank=True, random_state=1)
cleaned = ProjectOut(blanks).fit_transform(overlap.values)
pca = PCA(4).fit(cleaned)
versions = {
    "Measured": overlap.values,
    "PC1 removed": PCA(5).fit(overlap).reconstruct(overlap.values, remove=[1]),
    "Blanks projected out": pca.reconstruct(cleaned),
}
report(versions)

T = pca.transform(cleaned)
heights = LeastSquares().fit(T, overlap.heights).predict(T)
print("RMSE of the four heights, from the scores:", eq.rmse(overlap.heights, heights).round(3))

# %% tags=["check"]
assert min(map(error, versions.values())) > error(plain.values) and eq.rmse(overlap.heights, heights).max() < 0.02

# %%
# Figure: Where the reflection lies on top of the peaks, removing it damages them too. | Slides 11
compare(plots.panels("overlap", 1, 3), versions)
plt.show()

# %% [markdown]
# ## An electrical ripple
#
# The waves of the ripple are always equally far apart, but in each spectrum they are shifted sideways by a different
# amount. Is that one shape or many? A shifted wave is a weighted sum of a sine and a cosine, because
# $\sin(u + v) = \cos v \sin u + \sin v \cos u$. Here $u$ is the position along the spectrum, and $v$ is the shift. The
# two shapes $\sin u$ and $\cos u$ are the same in every spectrum, and only their weights change. So the ripple takes
# exactly *two* components, and we must remove both. Here it is strong enough to be PC1 and PC2.

# %%
pca = PCA(6).fit(hum)
print("eigenvalues:", pca.eigenvalues_.round(2))
versions = {
    "Measured": hum.values,
    "PC1 removed": pca.reconstruct(hum.values, remove=[1]),
    "PC1 and PC2 removed": pca.reconstruct(hum.values, remove=[1, 2]),
}
report(versions)

# %% tags=["check"]
assert error(versions["PC1 and PC2 removed"]) < error(plain.values) < error(versions["PC1 removed"])

# %%
# Figure: A ripple that shifts from one spectrum to the next needs two components removed. | Slides 11
compare(plots.panels("interference", 1, 3, sharey=True), versions)
plt.show()

# %% [markdown]
# ## Where it fails again: a flickering lamp
#
# A brighter lamp *multiplies* the whole spectrum. That adds no new shape, so there is no component to remove. It looks
# just like more of the drug.
#
# What we can do is divide each spectrum by its own length, with the step `UnitLength`. The brightness of the lamp then
# cancels. The drawback is that the total amount of the drug cancels too, and only the proportions of the peaks are
# left. So we compare the result with true spectra that are scaled in the same way.

# %%
shapes = UnitLength().fit_transform(flicker.values)
pairs = {
    "Four components": (PCA(4).fit(flicker).reconstruct(flicker.values), truth),
    "Unit length, then four components": (PCA(4).fit(shapes).reconstruct(shapes), UnitLength().fit_transform(truth)),
}
for name, (X, target) in pairs.items():
    print(f"{name}: the error is {np.linalg.norm(X - target) / np.linalg.norm(target):.0%} of the signal")

# %%
# Figure: No choice of components undoes a flickering lamp. Scaling each row does. | Slides 11; Intro, Other Methods
at_peaks = np.isin(plain.wavelengths, [425, 455, 485, 515])
for ax, (name, (X, target)) in zip(plots.panels("fluctuation", 1, 2), pairs.items()):
    ax.plot(target[:, at_peaks].ravel(), X[:, at_peaks].ravel(), ".")
    ax.axline((0, 0), slope=1, color="black", linewidth=1)
    ax.set(title=name, xlabel="True height of a peak", ylabel="Height after cleaning")
plt.show()

# %% [markdown]
# So PCA can remove clutter when three things are true. The clutter is *added* to the signal, it has a shape of its own,
# and that shape is unlike the peaks.
#
# ## Exercises
#
# 1. Make spectra with both the reflection and the ripple, `datasets.four_peaks(reflection=5, interference=0.3)`. How
#    many components do you need, and which must go?
# 2. Weaken the ripple to `interference=0.12`. Does removing PC1 and PC2 still work? Do blanks work?
#
# ## Answers
#
# 1. Fit seven, and remove the first three: one for the reflection and two for the ripple.
# 2. Removing PC1 and PC2 fails. The ripple's eigenvalues are now close to those of the peaks, so the components mix the
#    two. Blanks hold only the ripple, so projecting out their first two components still works.

# %%
both = datasets.four_peaks(reflection=5, interference=0.3).values
report({"1: measured": both, "1: three removed": PCA(7).fit(both).reconstruct(both, remove=[1, 2, 3])})

weak = datasets.four_peaks(interference=0.12).values
blanks = datasets.four_peaks(interference=0.12, blank=True, random_state=1)
cleaned = ProjectOut(blanks, 2).fit_transform(weak)
report({"2: PC1 and PC2 removed": PCA(6).fit(weak).reconstruct(weak, remove=[1, 2])})
report({"2: blanks projected out": PCA(4).fit(cleaned).reconstruct(cleaned)})

# %% tags=["check"]
assert error(PCA(7).fit(both).reconstruct(both, remove=[1, 2, 3])) < error(plain.values)
assert (
    error(PCA(4).fit(cleaned).reconstruct(cleaned))
    < error(weak)
    < error(PCA(6).fit(weak).reconstruct(weak, remove=[1, 2]))
)

# %% [markdown]
# ## In the documents
#
# Slide 11 of the Slides lists these four kinds of clutter in fluorescence spectra, and says that a well-chosen feature
# vector strips out the unwanted shapes. This lesson shows when that holds. The word *clutter*, and scaling across a
# row, come from the Intro.
