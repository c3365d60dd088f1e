"""PCA and the models built on it."""
