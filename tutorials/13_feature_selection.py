# %% [markdown]
# # Choosing variables without fooling ourselves
#
# Of many variables, only a few may matter. How do we find them, and how do we know that we have?
#
# We make data in which the first four of 40 variables drive the response. Two of the others have a glitch.

# %%
import matplotlib.pyplot as plt
import numpy as np

from refpca import PLS, cross_validate, plots, select_features, validation
from refpca.preprocessing import DropOutlierColumns

random = np.random.default_rng(0)
X = random.standard_normal((80, 40))
y = X[:, :4] @ [2, -1.5, 1, 0.7] + 0.5 * random.standard_normal(80)
X[5, 20] = X[50, 30] = 12

# %% [markdown]
# ## A filter
#
# When variables are plentiful, the Lecture drops "4 sigma outlier features". It does not define them; we take them to
# be columns with a value more than four standard deviations from their mean, where a single sample could steer the
# fit. The filter is a preprocessing step, calibrated on the training rows like any other.

# %%
pls = PLS(3, scale="sd", steps=[DropOutlierColumns()]).fit(X, y)
print("dropped:", np.flatnonzero(~DropOutlierColumns().fit(X).kept_) + 1)

# %% [markdown]
# ## Two rankings
#
# *Sensitivity* asks how far the prediction moves as one variable goes from a standard deviation below its mean to one
# above, with the rest held at their means. It works for any model. *VIP* (variable importance in projection) is for
# PLS: it adds up a variable's squared weights, counting each component by how much of $y$ it explains. The mean squared
# VIP is 1, so above 1 is more than average.

# %%
rankings = {"Sensitivity": validation.sensitivity(pls, X), "VIP": validation.vip(pls)}
for name, values in rankings.items():
    print(f"{name:11} best five: {np.argsort(-values)[:5] + 1}")

# %%
# Figure: Two rankings of 40 variables, of which the first four matter. | Lecture, Feature selection
for ax, (name, values) in zip(plots.panels("rankings", 1, 2), rankings.items()):
    ax.bar(range(1, 5), values[:4], label="drives the response")
    ax.bar(range(5, 41), values[4:], color="grey", label="does not")
    ax.set(xlabel="Variable number", ylabel=name)
ax.legend(fontsize=11)
plt.show()

# %% [markdown]
# Sensitivity finds all four. VIP finds the two strong ones, but ranks some chance correlations above the weak ones.
#
# ## Backward elimination
#
# A ranking does not say where to cut. So we fit, drop the lowest fifth, fit again, and let cross-validation say where
# to stop.

# %%
selection = select_features(PLS(3, scale="sd"), X, y)
print(selection)
print(f"with all 40 variables: {cross_validate(PLS(3, scale='sd'), X, y, folds=5).rmse[-1]:.3f}")

# %% [markdown]
# ## The trap
#
# Now let the response be pure noise, with 40 rows and 2,000 variables. Pick the 20 best variables on all the rows, and
# *then* cross-validate. Among so many, some match the noise by chance, in the held-out rows as well, because those rows
# helped to pick them. `select_features` repeats the whole selection inside each fold, and is not fooled.

# %%
cheating, honest = [], []
for _ in range(5):
    X_noise, y_noise = random.standard_normal((40, 2000)), random.standard_normal(40)
    best = validation.rank_features(PLS(2).fit(X_noise, y_noise), X_noise)[:20]
    trial = cross_validate(PLS(2), X_noise[:, best], y_noise, folds=5)
    nested = select_features(PLS(2), X_noise, y_noise, drop=0.7)
    cheating.append(trial.rmse[-1] / trial.baseline)
    honest.append(nested.rmse / nested.baseline)
print("error as a share of that of predicting the mean")
print("selected, then validated:", np.round(cheating, 2))
print("selected inside each fold:", np.round(honest, 2))

# %%
# Figure: Elimination finds real variables. On noise, selecting before validating fakes it. | Lecture, Feature selection
left, right = plots.panels("selection", 1, 2)
left.plot(selection.sizes, selection.choosing_rmse, "o-")
left.set(title="Four variables matter", xlabel="Variables kept", ylabel="Cross-validated RMSE", ylim=(0, None))
right.plot(range(1, 6), honest, "o", markersize=9, label="selected inside each fold")
right.plot(range(1, 6), cheating, "s", markersize=9, label="selected, then validated")
right.axhline(1, color="grey", linestyle="--", label="predicting the mean")
right.set(
    title="Nothing matters", xlabel="Data set", ylabel="RMSE ÷ that of the mean", xticks=range(1, 6), ylim=(0, 1.9)
)
right.legend(fontsize=11, loc="upper right")
plt.show()

# %% [markdown]
# Selecting first appears roughly to halve the error of predicting what cannot be predicted. Any step that looks at
# the response belongs inside the cross-validation.
#
# ## Exercises
#
# 1. Show that a linear model's sensitivity is twice the standard deviation times the size of the coefficient.
# 2. Can the 4-sigma filter drop anything from a table of 15 rows? Try a column of 14 zeros and one huge value.
# 3. Add an exact copy of variable 1 to `X`. What happens to its sensitivity?
#
# ## Answers
#
# 1. The variable moves by $2s$, and the prediction moves by the coefficient times that.
# 2. No. An outlier swells the standard deviation too, and can reach only $(M - 1)/\sqrt M$ of them: 3.6 here.
# 3. The two copies share it, about half each. A low rank can mean "repeated elsewhere" as well as "useless".

# %%
print("1:", np.allclose(rankings["Sensitivity"], 2 * X.std(axis=0, ddof=1) * abs(pls.coef_)))
print(f"2: {14 / np.sqrt(15):.1f}; kept:", DropOutlierColumns().fit(1e9 * np.eye(15, 1)).kept_)
twice = np.column_stack([X, X[:, 0]])
shared = validation.sensitivity(pls.fit(twice, y), twice)[[0, -1]]
print("3:", shared.round(2), "for", rankings["Sensitivity"][0].round(2))
