# %% [markdown]
# # Four peaks in noise
#
# A spectrum of 200 points is a sample with 200 variables. How many things really change from one spectrum to the next?
#
# Slide 8 builds a case where we know: four peaks, each of a random height, plus noise at every point. We simulate 200
# such spectra, and keep the noise-free truth for marking our work.

# %%
import matplotlib.pyplot as plt
import numpy as np

from refpca import PCA, datasets, plots
from refpca import equations as eq

spectra = datasets.four_peaks()
X, nm = spectra.values, spectra.wavelengths
pca = PCA(8).fit(spectra)
print(pca)

# %% [markdown]
# Four eigenvalues stand far above the rest, one for each height that varies. A loading has an entry for every
# wavelength, so it can be drawn as a spectrum: it is a *shape*, and a score says how much of that shape a sample holds.
#
# The slide shows the shapes shrinking from PC1 to PC5. Eigenvectors cannot shrink, as each has length 1. What shrinks
# is $p\sqrt\lambda$, the shape at its typical size in the data, so that is what we draw.

# %%
# Figure: Four peaks of random height in noise. PC1 to PC4 mix the peaks, and PC5 is noise. | Slides 8
axes = plots.panels("four_peaks", 2, 3, size=(12, 6), sharex=True).ravel()
plots.spectra(X[:8], axis=nm, ax=axes[0]).set(title="Eight of the spectra", xlabel="", ylabel="Intensity")
for a, ax in enumerate(axes[1:]):
    ax.plot(nm, eq.unwhiten(pca.loadings_, pca.eigenvalues_)[:, a], color=plots.COLORS[a])
    ax.set(title=f"PC{a + 1} ({pca.explained_variance_ratio_[a]:.1%})", ylim=(-0.3, 0.3), ylabel="Loading × √λ")
for ax in axes[3:]:
    ax.set_xlabel("Wavelength (nm)")
plt.show()

# %% [markdown]
# No component is one peak. The four heights vary about equally, so any four blends of the peaks at right angles would
# do nearly as well, and chance picks among them. What PCA finds reliably is the *set* of spectra that the four span.
#
# ## Choosing the detail
#
# The feature vector decides what comes back. PC1 alone gives a poor likeness (slide 9). Four components give the
# peaks without most of the noise. Each further one brings only noise back (slide 10).

# %%
full = PCA().fit(X)
counts = [0, 1, 2, 3, 4, 5, 10, 50, 199]
errors = [eq.rmse(spectra.truth.ravel(), full.reconstruct(X, keep=range(1, h + 1)).ravel()) for h in counts]
for h, error in zip(counts, errors):
    print(f"{h:3} components: RMS error from the truth {error:.4f}")
print(f"four components cut the error {errors[-1] / errors[4]:.1f} times")

# %%
# Figure: One spectrum rebuilt from 1, 4 and 50 components: too little, enough, and too much. | Slides 9 and 10
axes = plots.panels("choosing_detail", 1, 3, sharey=True)
for ax, h in zip(axes, [1, 4, 50]):
    ax.plot(nm, X[1], ".", color="grey", markersize=3, label="measured")
    ax.plot(nm, full.reconstruct(X[1], keep=range(1, h + 1))[0], label="reconstruction")
    ax.set(title=f"Keeping {h}", xlabel="Wavelength (nm)")
axes[0].set(ylabel="Intensity", ylim=(-0.2, 1.1))
axes[2].legend(fontsize=11, loc="upper right")
plt.show()

# %% [markdown]
# Four things change. The noise is spread over all 200 directions and the peaks over only four, so keeping those four
# keeps the signal and drops most of the noise.
#
# ## Exercises
#
# 1. The table ends at 199 components, though there are 200 variables. Why?
# 2. Raise the noise to 0.5 with `datasets.four_peaks(noise=0.5)`. Do four eigenvalues still stand out?
# 3. Show that the four peak heights can be recovered from the four scores by least squares (`np.linalg.lstsq`).
#
# ## Answers
#
# 1. Centring makes the 200 rows sum to zero, so they span only 199 directions.
# 2. Hardly. The largest eigenvalues of noise are now near 1, and the peaks' rise only a little above them.
# 3. The scores are blends of the centred heights, so a 4 × 4 matrix undoes the blend, to within about 0.02.

# %%
print("2:", PCA(8).fit(datasets.four_peaks(noise=0.5)).eigenvalues_.round(2))
T, heights = pca.transform(X)[:, :4], eq.center(spectra.heights, eq.column_means(spectra.heights))
print("3:", eq.rmse(heights, T @ np.linalg.lstsq(T, heights, rcond=None)[0]).round(3))
