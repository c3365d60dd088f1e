# %% [markdown]
# # Cleaning spectra
#
# Slide 11 promises that a well-chosen feature vector strips unwanted shapes from a fluorescence spectrum. When does it?
#
# Shine light on a drug and it glows with peaks of its own. The detector also records noise, light reflected from the
# source, electrical interference, and the flicker of the source. We simulate each of these in turn on the four peaks of
# lesson 2, so that we can measure the distance from the truth.

# %%
import matplotlib.pyplot as plt
import numpy as np

from refpca import PCA, datasets, plots
from refpca import equations as eq
from refpca.preprocessing import ProjectOut, SavitzkyGolay, UnitLength


def error(X, truth):
    return eq.rmse(truth.ravel(), X.ravel())


def report(truth, versions):
    for name, X in versions.items():
        print(f"RMS error {error(X, truth):.3f}  {name}")


def compare(axes, truth, versions):
    """One spectrum in each version, over its truth."""
    for ax, (name, X) in zip(axes, versions.items()):
        ax.plot(plain.wavelengths, X[1])
        ax.plot(plain.wavelengths, truth[1], "k--", linewidth=1, label="truth")
        ax.set(title=name, xlabel="Wavelength (nm)")
    axes[0].set_ylabel("Intensity")
    axes[-1].legend(fontsize=11, loc="upper right")


# %% [markdown]
# ## Noise
#
# Noise has no shape, so it is enough to keep the four components that do. Smoothing also helps, but it knows only one
# spectrum at a time, where PCA learns from all 200.

# %%
plain = datasets.four_peaks()
truth = plain.truth  # the same whatever clutter we add
versions = {
    "Measured": plain.values,
    "Smoothed": SavitzkyGolay().fit_transform(plain),
    "Four components": PCA(4).fit(plain).reconstruct(plain),
}
report(truth, versions)

# %%
# Figure: Noise: keeping four components beats smoothing. | Slides 10 and 11
compare(plots.panels("noise", 1, 3, sharey=True), truth, versions)
plt.show()

# %% [markdown]
# ## Reflected light
#
# A large reflection beside the peaks varies more than they do, so it becomes PC1. The slide's remedy is to leave that
# component out. But components describe only differences from the mean, and adding the mean back restores the
# *average* reflection. `remove=` projects the shape out of the mean as well.

# %%
glare = datasets.four_peaks(reflection=5)
pca = PCA(5).fit(glare)
versions = {
    "Measured": glare.values,
    "PC1 left out": pca.reconstruct(glare, keep=[2, 3, 4, 5]),
    "PC1 removed from the mean too": pca.reconstruct(glare, remove=[1]),
}
report(truth, versions)

# %%
# Figure: A reflection goes only when its shape is taken out of the mean as well. | Slides 11
compare(plots.panels("reflection", 1, 3, sharey=True), truth, versions)
plt.show()

# %% [markdown]
# ## Where it fails: a reflection on top of a peak
#
# Removing a shape removes everything that resembles it, and now part of the peaks does. If we can record *blanks*,
# spectra with no sample, the step `ProjectOut` learns the clutter from them and we need not guess which component it
# is. It cannot give back the lost part of the peaks either. But it takes the same part from every spectrum, whatever
# the reflection, so the peak heights can still be read by a regression.

# %%
overlap = datasets.four_peaks(reflection=5, reflection_at=500)
blanks = datasets.four_peaks(30, reflection=5, reflection_at=500, blank=True, random_state=1)
pca = PCA(4, steps=[ProjectOut(blanks)]).fit(overlap)
versions = {
    "Measured": overlap.values,
    "PC1 removed": PCA(5).fit(overlap).reconstruct(overlap, remove=[1]),
    "Blanks projected out": pca.reconstruct(overlap),
}
report(truth, versions)
T, heights = pca.transform(overlap), eq.center(overlap.heights, eq.column_means(overlap.heights))
print("error of the four heights, from the scores:", eq.rmse(heights, T @ eq.score_coefficients(T, heights)).round(3))

# %%
# Figure: Where the reflection lies under the peaks, removing it damages them too. | Slides 11
compare(plots.panels("overlap", 1, 3), truth, versions)
plt.show()

# %% [markdown]
# ## Electrical interference
#
# A ripple of fixed period and random phase is a blend of a sine and a cosine, so it takes *two* components. This one is
# strong enough to come first. One about as strong as the peaks would be mixed in with them (exercise 2).

# %%
hum = datasets.four_peaks(interference=0.3)
pca = PCA(6).fit(hum)
print("eigenvalues:", pca.eigenvalues_.round(2))
versions = {
    "Measured": hum.values,
    "PC1 removed": pca.reconstruct(hum, remove=[1]),
    "PC1 and PC2 removed": pca.reconstruct(hum, remove=[1, 2]),
}
report(truth, versions)

# %%
# Figure: A ripple of random phase needs two components removed. | Slides 11
compare(plots.panels("interference", 1, 3, sharey=True), truth, versions)
plt.show()

# %% [markdown]
# ## Where it fails again: a flickering source
#
# A brighter flash *multiplies* the spectrum. That adds no new shape, so there is no component to remove: it looks just
# like more of the drug. A step across each row can cancel it, at the price of the overall size. We are left with the
# proportions of the peaks, and compare with the truth in those units.

# %%
flicker = datasets.four_peaks(fluctuation=0.3)
report(truth, {"Measured": flicker.values, "Four components": PCA(4).fit(flicker).reconstruct(flicker)})
shapes = PCA(4, steps=[UnitLength()]).fit(flicker).reconstruct(flicker)
pairs = {
    "Four components": (PCA(4).fit(flicker).reconstruct(flicker), truth),
    "Unit length, then four components": (shapes, eq.unit_length(truth)),
}
for name, (X, target) in pairs.items():
    print(f"{name}: the error is {error(X, target) / error(0 * X, target):.0%} of the signal")

# %%
# Figure: No feature vector undoes a flickering source. Scaling each row does. | Slides 11; Intro, Other Methods
for ax, (name, (X, target)) in zip(plots.panels("fluctuation", 1, 2), pairs.items()):
    at = np.isin(plain.wavelengths, [425, 455, 485, 515])
    plots.predicted(target[:, at].ravel(), X[:, at].ravel(), ax=ax).set_title("", loc="left")
    ax.set(title=name, xlabel="True height of a peak", ylabel="Height after cleaning")
plt.show()

# %% [markdown]
# The promise holds for clutter that is *added*, has a shape of its own, and is unlike the peaks.
#
# ## Exercises
#
# 1. Add the reflection and the ripple together. Which components must go?
# 2. Weaken the ripple to `interference=0.12`. Does removing PC1 and PC2 still work? Do blanks?
#
# ## Answers
#
# 1. Fit seven, and remove the first three: one for the reflection and two for the ripple.
# 2. No. The ripple's eigenvalues are now close to the peaks', so the components mix the two. Blanks hold only the
#    ripple, and still work.

# %%
both = datasets.four_peaks(reflection=5, interference=0.3)
print(f"1: {error(both.values, truth):.3f} to {error(PCA(7).fit(both).reconstruct(both, remove=[1, 2, 3]), truth):.3f}")
weak, blanks = (
    datasets.four_peaks(interference=0.12),
    datasets.four_peaks(interference=0.12, blank=True, random_state=1),
)
by_blanks = PCA(4).fit(cleaned := ProjectOut(blanks, 2).fit_transform(weak)).reconstruct(cleaned)
report(truth, {"2: PC1 and PC2 removed": PCA(6).fit(weak).reconstruct(weak, remove=[1, 2]), "2: blanks": by_blanks})
