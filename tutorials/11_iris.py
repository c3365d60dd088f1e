# %% [markdown]
# # Iris three times: look, predict, bootstrap
#
# Can four measurements of a flower tell its species, and how sure can we be?
#
# The Lecture runs three scripts on the iris data. We do the same three jobs.
#
# ## 1. Transform and plot
#
# First turn the table into scores, and look.

# %%
import matplotlib.pyplot as plt
import numpy as np

from refpca import PCA, PCR, Classifier, bootstrap, cross_validate, datasets, plots, split, validation

iris = datasets.iris()
X, species = iris.values, iris["species"]
pca = PCA(scale="sd").fit(iris)
print(pca)

# %%
# Figure: The iris flowers on two components, with each measurement's loadings. | Lecture, Scripts: iris_pca.bat
plots.biplot(pca, iris, species, ax=plots.panels("iris_biplot", size=(8, 4.8)))
plt.show()

# %% [markdown]
# Two components hold 95.8% of the variance. PC1 is mostly the size of the petals and the length of the sepals, and it
# sets setosa well apart. The other two species touch. PCA was never told the species: they show because they are the
# largest source of variance.
#
# ## 2. Train and predict
#
# A model flatters itself on the rows that it was fitted to, so we hold some back, the same share of each species.
# `Classifier` codes each species as a column of 0s and 1s, predicts those with a regression, and gives a flower the
# species whose training flowers had the most similar predictions. Cross-validation, on the training rows alone, picks
# the number of components: it sets aside each tenth of them in turn, and counts the mistakes made on it.

# %%
train, test = split(X, test=1 / 3, classes=species)
trial = cross_validate(Classifier(PCR(4, scale="sd")), X[train], species[train])
print(trial)
model = Classifier(PCR(trial.one_standard_error, scale="sd")).fit(X[train], species[train])
confusion = validation.confusion_matrix(species[test], model.predict(X[test]))
print(confusion)

# %% [markdown]
# The Lecture does not define its *pharma-plot*. We take it to be a score plot coloured by class or response, with the
# test rows marked. It shows whether the test rows lie where the model has had some training.

# %%
# Figure: A pharma-plot of training and test flowers, and the test flowers' predictions. | Lecture, Scripts: iris.bat
left, right = plots.panels("iris_pharma_plot", 1, 2, size=(12, 4.6), width_ratios=[3, 2])
plots.pharma(model, X[train], species[train], X[test], species[test], ax=left)
plots.confusion(confusion, ax=right)
plt.show()

# %% [markdown]
# ## 3. Bootstrap
#
# Other training flowers would have given another model. The *bootstrap* imitates that: draw as many rows as we have,
# with replacement, fit a model, preprocessing and all, and repeat. The average model predicts the test set. Each draw
# leaves out about a third of the rows, and their *out-of-bag* error is a test that costs no data.

# %%
ensemble = bootstrap(model, X[train], species[train], n_resamples=200)
print(ensemble)
right_ones = ensemble.predict(X[test]) == species[test]
sureness = ensemble.predict_proba(X[test]).max(axis=1)
print(f"the average model gets {right_ones.sum()} of {len(test)} test flowers right")
print(
    "its probability for the wrong ones:", sureness[~right_ones].round(2), f"median of all: {np.median(sureness):.2f}"
)

# %% [markdown]
# Averaging a steady model gains little accuracy. What it adds is a measure of doubt, and we can put one on the
# components too. Each resample's components are first matched to ours in order and sign, or a flipped sign would pass
# for uncertainty.

# %%
resampled = bootstrap(PCA(2, scale="sd"), iris)
print(resampled)

# %%
# Figure: Bootstrap doubt about each test flower, and about the loadings. | Lecture, Bootstrap Prediction
left, right = plots.panels("iris_bootstrap", 1, 2, size=(12, 4.4))
t = model.model_.scores(X[test])[:, 0]
left.plot(t[right_ones], sureness[right_ones], "o", label="right")
left.plot(t[~right_ones], sureness[~right_ones], "X", color=plots.COLORS[3], markersize=10, label="wrong")
left.set(xlabel="PC1 score of a test flower", ylabel="Probability of the chosen species")
left.legend(fontsize=11, loc="lower left")
plots.loadings(resampled, ax=right)
plt.show()

# %% [markdown]
# The Lecture's Analyze program has a numbered option for each job. On the command line, `refpca fit` trains a model
# and saves the scores, eigenvalues and eigenvectors, and `refpca apply` runs the saved model on a test file.
#
# ## Exercises
#
# 1. PC3 holds under 4% of the variance. Does it matter for telling the species apart?
# 2. What is the chance that a given one of 100 rows is left out of a resample?
# 3. Repeat the split with `random_state` 1 to 5. How far does the test accuracy move?
#
# ## Answers
#
# 1. Yes. In the table above, the error falls sharply from two components to three.
# 2. $(1 - 1/100)^{100}$, which is 0.37.
# 3. By several points, since each test flower is worth two. Do not rank models on a difference of one flower.

# %%
print(f"2: {(1 - 1 / 100) ** 100:.2f}")
for seed in range(1, 6):
    train, test = split(X, test=1 / 3, classes=species, random_state=seed)
    print(f"3: {model.fit(X[train], species[train]).score(X[test], species[test]):.0%}")
