"""One example of every plot: its name, and its arguments."""

from refpca import PCA, PCR, PLS, Monitor, Network, bootstrap, count_components, cross_validate, datasets, validation

iris, wine, meat = datasets.iris(), datasets.wine(), datasets.tecator()
species, fat = iris["species"], meat["fat"]
pca, pls = PCA(3, scale="sd").fit(wine), PLS(6).fit(meat, fat)
check = Monitor(PCA(3)).fit(datasets.process()).check(datasets.process(fault="sensor"))
test = meat["split"] == "test"

EXAMPLES = {
    "scree": ([pca], {}),
    "scores": ([pca, wine, wine["cultivar"]], {"names": 4, "ellipse": "classes", "label": "cultivar"}),
    "pharma": ([pls, meat[~test], fat[~test], meat[test], fat[test]], {"label": "fat (%)"}),
    "biplot": ([PCA(2, scale="sd").fit(iris), iris, species], {"ellipse": "t2"}),
    "correlation_circle": ([pca, wine, wine["cultivar"]], {}),
    "loadings": ([bootstrap(PCA(2, scale="sd"), wine, n_resamples=39)], {}),
    "component_counts": ([count_components(iris)], {}),
    "spectra": ([meat[::10], fat[::10]], {"label": "fat (%)"}),
    "reconstruction": ([PCA(1).fit(meat), meat, 6], {}),
    "predicted": ([fat, pls.predict(meat)], {"test": test, "label": "fat (%)"}),
    "residuals": ([fat, pls.predict(meat)], {"names": 3}),
    "errors": ([cross_validate(PLS(6), meat, fat, folds=3)], {}),
    "coefficients": ([PLS(2, scale="sd").fit(wine, wine["cultivar"])], {}),
    "importance": ([pca.loadings_[:, 0] ** 2, wine.columns], {}),
    "confusion": ([validation.confusion_matrix(species[4:], species[:-4])], {}),
    "network": ([Network(PCR(2)).fit(iris.values[:, :3], iris.values[:, 3])], {}),
    "control_chart": ([check], {}),
    "t2_q": ([check], {}),
    "contributions": ([pca, wine, 121], {}),
}
