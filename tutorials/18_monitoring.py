# %% [markdown]
# # Monitoring a process
#
# Twelve sensors watch a plant, and each reads within its usual range. Can something still be wrong?
#
# The Intro closes by pointing to Wise and Gallagher's work on process monitoring. The idea is to calibrate a PCA on a
# good period and to apply it to each new row, asking two questions:
#
# - $T^2 = \sum_a t_a^2/\lambda_a$: is the row too far from the centre, in the directions in which the plant does vary?
# - $Q = \|e\|^2$: has the row left those directions, so that the sensors no longer agree as they used to?
#
# In our simulated plant, three hidden causes drive all twelve sensors.

# %%
import matplotlib.pyplot as plt
import numpy as np

from refpca import PCA, Monitor, datasets, plots
from refpca import equations as eq

good = datasets.process()
monitor = Monitor(PCA(3), confidence=0.99).fit(good)
print(monitor)

pca, later = monitor.pca_, datasets.process(1000, random_state=1)
Xc = eq.center(later.values, pca.mean_)
T = eq.project(Xc, pca.loadings_)
t2, q = eq.t_squared(T, pca.eigenvalues_), eq.q_statistic(eq.residuals(Xc, T, pca.loadings_))
print(f"false alarms in 1,000 good rows: {(t2 > monitor.t2_limit_).sum()} on T², {(q > monitor.q_limit_).sum()} on Q")

# %% [markdown]
# A 99% limit is meant to be passed by one good row in a hundred. The calibration rows have a lower $T^2$ limit of their
# own, because they pulled the model towards themselves.
#
# ## Two faults
#
# After row 100, either sensor 5 starts to read high, or one of the hidden causes starts to drift.

# %%
runs = {fault: datasets.process(fault=fault, random_state=2) for fault in ("sensor", "drift")}
checks = {fault: monitor.check(run) for fault, run in runs.items()}
for fault, check in checks.items():
    print(f"{fault:6} of 100 faulty rows, T² flags {check.t2_exceeded[100:].sum()}, Q {check.q_exceeded[100:].sum()}")
reading, usual = runs["sensor"]["sensor 5"][100:], good["sensor 5"]
print("faulty readings of sensor 5 outside its usual range:", ((reading > usual.max()) | (reading < usual.min())).sum())

# %%
# Figure: A faulty sensor shows in Q, and a drifting process in T². | Intro, its process-monitoring reference
axes = plots.panels("control_charts", 2, 2, size=(12, 6.4), sharex=True)
for column, title, check in zip(axes.T, ["Sensor 5 reads high", "A hidden cause drifts"], checks.values()):
    for ax, statistic in zip(column, ["t2", "q"]):
        plots.control_chart(check, statistic, ax=ax).axvspan(100.5, 200, color="0.93", zorder=0)
    column[0].set(title=f"{title} (shaded)", xlabel="")
plt.show()

# %% [markdown]
# The broken sensor mostly keeps to its usual range, so an alarm on that sensor alone would miss most rows. But it no
# longer agrees with the other eleven, and $Q$ sees that at once. The drift moves all the sensors in their usual
# proportions, so $Q$ stays quiet and $T^2$ climbs.
#
# ## Which sensor?
#
# $Q$ is a sum over the variables, so each has its *contribution*. The fault smears a little on to other sensors, since
# the faulty reading also spoils the scores.

# %%
blamed = pca.q_contributions(runs["sensor"])[100:].argmax(axis=1)
print("sensor 5 contributes most in", (blamed == 4).sum(), "of the 100 faulty rows")

# %%
# Figure: The faulty run on both statistics, and the sensors behind one row's Q. | Intro, process monitoring
left, right = plots.panels("contributions", 1, 2, size=(12, 4.6), width_ratios=[3, 2])
plots.t2_q(checks["sensor"], ax=left)
plots.contributions(pca, runs["sensor"], row=129, ax=right)
plt.show()

# %% [markdown]
# ## Limits must come from rows that the model has not seen
#
# A model fits its own calibration rows better than new ones, above all with few rows and many variables. The classical
# $Q$ limits trust those small residuals, and so cry wolf. The default takes its residuals from cross-validation. Here
# we ask for 5% false alarms on spectra of 200 points, and average over ten calibrations on 20 spectra each.

# %%
new = datasets.four_peaks(500, random_state=100)
for method in ("cross-validated", "jackson-mudholkar", "box"):
    monitors = [Monitor(PCA(4), q_method=method).fit(datasets.four_peaks(20, random_state=seed)) for seed in range(10)]
    print(f"{method:17} {np.mean([each.check(new).q_exceeded for each in monitors]):.0%} false alarms")

# %% [markdown]
# ## Exercises
#
# 1. A model has the eigenvalues 4 and 1. A row has the scores 2 and 3, and the residuals 0.1, −0.2 and 0.2. Find $T^2$
#    and $Q$ by hand.
# 2. Monitor with two components in place of three. Does $Q$ still catch the broken sensor?
# 3. One good row in a hundred raises an alarm. How would you cut the false alarms without raising the limit?
#
# ## Answers
#
# 1. $T^2 = 4/4 + 9/1 = 10$, and $Q = 0.09$.
# 2. Seldom. The third cause is now left in the residuals, and the limit rises far above the fault.
# 3. Wait for two alarms in a row. Independent rows give that once in 10,000, and a lasting fault is one row later.

# %%
print("1:", eq.t_squared(np.array([[2, 3]]), np.array([4, 1])), eq.q_statistic(np.array([[0.1, -0.2, 0.2]])))
two = Monitor(PCA(2), confidence=0.99).fit(good)
print(f"2: limit {two.q_limit_:.1f}; flags {two.check(runs['sensor']).q_exceeded[100:].sum()} of 100")
