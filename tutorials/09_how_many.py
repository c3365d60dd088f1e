# %% [markdown]
# # How many components?
#
# The Lecture advises between three and ten components, and usually takes four. Can the data choose for us?
#
# Too few lose signal, and too many keep noise. Five rules are in common use:
#
# - **Share of variance:** keep enough to reach, say, 95%.
# - **Kaiser:** keep the eigenvalues above their mean, which after autoscaling is 1.
# - **Broken stick:** break the total variance into pieces at random, and keep components while they beat those pieces.
# - **Parallel analysis:** shuffle each column on its own, and keep components while they beat the shuffled data's.
# - **Cross-validation:** keep the number that best predicts values which the model has not seen.
#
# We try them first where we know the answer: the four peaks of lesson 2.

# %%
import matplotlib.pyplot as plt
import numpy as np

from refpca import PCA, count_components, datasets, plots, split
from refpca import equations as eq

spectra = datasets.four_peaks()
counts = count_components(spectra, max_components=20)
print(counts)

# %% [markdown]
# All but one find four. The share of variance goes far astray, since more than 5% of this variance is noise, and
# reaching 95% means keeping some.
#
# ## A value must not predict itself
#
# Cross-validation hides a trap. Hold out a row, project it on the components and rebuild it: the error can only fall as
# components are added, because the row's own values made its scores. To be fair, each cell must be predicted from the
# *other* cells of its row. `eq.left_out_residuals` does that without a fit for each cell.

# %%
train, test = split(spectra)
naive, fair = [], []
for h in range(1, 21):
    pca = PCA(h).fit(spectra.values[train])
    E = spectra.values[test] - pca.reconstruct(spectra.values[test])
    naive.append(eq.rmse(E.ravel(), 0))
    fair.append(eq.rmse(eq.left_out_residuals(E, leverage=(pca.loadings_**2).sum(axis=1)).ravel(), 0))
print(
    "least error with", np.argmin(naive) + 1, "components when a cell helps itself, and", np.argmin(fair) + 1, "if not"
)

# %%
# Figure: Held-out error has a minimum only if no cell helps to predict itself. | Lecture, Practical Tips for PCA
ax = plots.panels("self_prediction")
ax.plot(range(1, 21), fair, "o-", label="each cell from the rest of its row")
ax.plot(range(1, 21), naive, "s-", label="each cell from its whole row")
ax.set(xlabel="Number of components", ylabel="RMS error on held-out rows", xticks=range(0, 21, 4), ylim=(0.046, 0.06))
ax.legend(fontsize=11)
plt.show()

# %% [markdown]
# ## Real data
#
# Real eigenvalues seldom drop off a cliff. A *scree plot* shows the slope.

# %%
wine = datasets.wine()
counts = count_components(wine, scale="sd")
print(counts)

# %%
# Figure: The scree plot of the autoscaled wines, and where five rules cut it. | Lecture, Practical Tips for PCA
left, right = plots.panels("how_many", 1, 2, size=(13, 4.4))
plots.scree(PCA(scale="sd").fit(wine), ax=left)
plots.component_counts(counts, ax=right)
plt.show()

# %% [markdown]
# The answers run from 2 to 10, because the rules ask different questions. Let the purpose decide: two or three for a
# picture, a share of variance for compression, and for a regression the error of its predictions (lesson 12).
#
# ## Exercises
#
# 1. Four autoscaled variables have the eigenvalues 2.2, 1.05, 0.5 and 0.25. By hand, what do Kaiser's rule and the
#    broken stick keep? The stick's shares are `eq.broken_stick(4)`.
# 2. Run the rules on pure noise, 100 rows of 20 variables. Which of them are fooled?
#
# ## Answers
#
# 1. Kaiser keeps two. The stick asks for 2.08 and then 1.08, so it keeps one.
# 2. The share of variance and Kaiser's rule: about half of any eigenvalues are above their mean. The others keep none.

# %%
print("1:", (4 * eq.broken_stick(4)).round(2))
print("2:", count_components(np.random.default_rng(0).standard_normal((100, 20))))
