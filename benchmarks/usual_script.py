"""What `refpca fit FILE --scale sd --components 4` does, written with pandas, scikit-learn and matplotlib."""

import pickle
import sys
from pathlib import Path

import matplotlib.pyplot as plt
import pandas as pd
from sklearn.decomposition import PCA
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

frame, out = pd.read_csv(sys.argv[1]), Path(sys.argv[2])
out.mkdir(exist_ok=True)
X, names = frame.drop(columns="species"), ["PC1", "PC2", "PC3", "PC4"]
model = make_pipeline(StandardScaler(), PCA(4))
scores, pca = pd.DataFrame(model.fit_transform(X), columns=names).assign(species=frame["species"]), model[-1]
loadings = pd.DataFrame(pca.components_.T, X.columns, names)
variance = {"eigenvalue": pca.explained_variance_ * (len(X) - 1) / len(X), "share": pca.explained_variance_ratio_}
eigenvalues = pd.DataFrame(variance, names)
print(eigenvalues)
(out / "model.pickle").write_bytes(pickle.dumps(model))
for name, result in {"scores": scores, "loadings": loadings, "eigenvalues": eigenvalues}.items():
    result.to_csv(out / f"{name}.csv")

for name in ("scree", "loadings", "scores", "biplot"):
    figure, ax = plt.subplots(layout="constrained")
    if name == "scree":
        ax.bar(names, eigenvalues["share"])
        ax.plot(names, eigenvalues["share"].cumsum(), "o-")
    elif name == "loadings":
        loadings.plot.bar(ax=ax)
    else:
        for species, rows in scores.groupby("species"):
            ax.scatter(rows["PC1"], rows["PC2"], label=species)
        ax.set(xlabel="PC1", ylabel="PC2")
        ax.legend(loc="upper right")
    if name == "biplot":
        for variable, (x, y) in (3 * loadings[["PC1", "PC2"]]).iterrows():
            ax.annotate(variable, (0, 0), (x, y), arrowprops={"arrowstyle": "<-"})
    figure.savefig(out / f"{name}.png")
