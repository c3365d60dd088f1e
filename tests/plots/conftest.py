import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure


@pytest.fixture
def new():
    """Makes axes that pyplot knows nothing of."""
    return lambda: FigureCanvasAgg(Figure(figsize=(8, 5), layout="constrained")).figure.subplots()


@pytest.fixture
def key():
    """Reads the names in a legend."""
    return lambda ax: [text.get_text() for text in ax.get_legend().get_texts()]
