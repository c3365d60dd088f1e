# %% [markdown]
# # Data space, and PCA as a neural network
#
# PCR predicts from weights on the variables. Could it just as well be asking the training samples for their opinion?
#
# Write out its prediction, with $T^\top T = (M - 1)\Lambda$, and move the brackets:
#
# $$\hat y = \bar y + S y, \qquad S = \frac{T_{\text{new}} \Lambda^{-1} T^\top}{M - 1}$$
#
# $S$ holds a *similarity* between the new sample and each training sample: the product of their scores, with each
# component divided by its variance. That division is the Lecture's Mahalanobis scaling in data space. The prediction is
# then an average of the training responses, with the weights $1/M + S$. We predict the petal width of an iris from its
# other three measurements.

# %%
import matplotlib.pyplot as plt
import numpy as np

from refpca import PCA, PCR, Network, datasets, plots
from refpca import equations as eq

iris = datasets.iris().values
X, y, X_new = iris[1::2, :3], iris[1::2, 3], iris[[120], :3]
pcr = PCR(2, scale="sd").fit(X, y)
T, T_new = pcr.scores(X), pcr.scores(X_new)

S = eq.similarities(T_new, eq.similarity_layer(T, pcr.pca_.eigenvalues_))
[weights] = eq.sample_weights(S)
print(f"weighted responses {weights @ y:.4f}   PCR {pcr.predict(X_new)[0]:.4f}   measured {iris[120, 3]}")
print(f"the weights sum to {weights.sum():.4f}, and {(weights < 0).sum()} of {len(weights)} are negative")

# %%
# Figure: How much each training flower counts in one new flower's prediction. | Lecture, PCA in Data Space
ax = plots.panels("sample_weights", size=(7.5, 4.6))
plots.scores(pcr, X, weights, label="Weight in the prediction", ax=ax)
ax.plot(*T_new.T, "*", color=plots.COLORS[3], markersize=18, label="the new flower")
ax.legend(fontsize=11, loc="upper center")
plt.show()

# %% [markdown]
# The Lecture likens this to asking the nearest neighbours, and the likeness is loose. The weight rises steadily in the
# new flower's direction, so flowers beyond it count more than those beside it, and those opposite count negatively.
#
# ## Three layers
#
# Read from left to right, the formula is a neural network with three layers of weights and no bends in it. The
# loadings turn variables into scores. The training scores turn those into similarities. The training responses turn
# those into a prediction. Nothing has to be trained, as each layer is a matrix that we already have.

# %%
network = Network(PCR(2, scale="sd")).fit(X, y)
signal = eq.rescale(X_new, network.pca_.mean_, network.pca_.scale_)
for layer in network.layers_:
    signal = signal @ layer
    print("through a layer of shape", layer.shape)
print(f"prediction {(signal + network.bias_).item():.4f}")

# %%
# Figure: PCR as a network of three linear layers. | Lecture, Neural Network Interpretation of PCA
plots.network(network, ax=plots.panels("network", size=(8.5, 4.8)))
plt.show()

# %% [markdown]
# ## A network that learns PCA
#
# An *autoencoder* squeezes its input through a narrow layer, and is trained to give the input back. With two linear
# units that is $\hat X = X_c A B^\top$. Lesson 1 said that no reconstruction of this size beats PCA's, so gradient
# descent from random weights should end in the plane of PC1 and PC2, without ever computing an eigenvector.

# %%
Xc = eq.autoscale(iris)
pca = PCA(2).fit(Xc)
A, B = 0.1 * np.random.default_rng(0).standard_normal((2, 4, 2))
losses, angles = [], []
for _ in range(300):
    codes = eq.project(Xc, A)
    E = eq.residuals(Xc, codes, B)
    losses.append(eq.variances(E).sum())
    cosines = np.linalg.svd(pca.loadings_.T @ np.linalg.qr(B)[0], compute_uv=False)
    angles.append(np.degrees(np.arccos(min(cosines.min(), 1))))  # the widest angle between the two planes
    A, B = A + 0.1 * Xc.T @ E @ B / len(Xc), B + 0.1 * E.T @ codes / len(Xc)  # a step down the squared error
least = pca.total_variance_ - pca.eigenvalues_.sum()
print(
    f"variance left: {losses[-1]:.4f}, and PCA leaves {least:.4f}; angle between the planes: {angles[-1]:.2f} degrees"
)

# %%
# Figure: A linear autoencoder descends to PCA's error and into its plane. | Lecture, Neural Network Interpretation
left, right = plots.panels("autoencoder", 1, 2)
left.plot(losses, linewidth=2, label="autoencoder")
left.axhline(least, color="black", linestyle="--", label="PCA with two components")
left.set(xlabel="Step of gradient descent", ylabel="Variance left unexplained")
left.legend(fontsize=11)
right.plot(angles, linewidth=2)
right.set(xlabel="Step of gradient descent", ylabel="Angle to PCA's plane (degrees)")
plt.show()

# %% [markdown]
# ## Exercises
#
# 1. What are the weights for a new flower that is exactly average?
# 2. Find $S$ for the training flowers themselves. What is the sum of its diagonal, and what is $SS$?
# 3. Are the autoencoder's two codes the PCA scores? Look at their correlation.
#
# ## Answers
#
# 1. Its scores are zero, so each weight is $1/M$ and the prediction is the mean.
# 2. The sum is 2, the number of components, and $SS = S$: it projects $y$ on to the scores.
# 3. No. They span the same plane, but nothing in the training makes them uncorrelated or puts them in order.

# %%
print("1:", np.allclose(network.sample_weights(eq.column_means(X)), 1 / len(X)))
S = network.similarities(X)
print(f"2: {np.trace(S):.4f}", np.allclose(S @ S, S))
print(f"3: {eq.correlation_matrix(eq.covariance_matrix(codes))[0, 1]:.2f}")
