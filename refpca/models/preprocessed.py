"""What every model with its own preprocessing shows of it."""

from .._estimator import Estimator
from ..equations.notation import Vector
from ..preprocessing.preprocessor import Preprocessor
from ..preprocessing.step import Step


class Preprocessed(Estimator):
    preprocessor_: Preprocessor

    @property
    def steps_(self) -> list[Step]:
        """The fitted copies of `steps`."""
        return self.preprocessor_.chain.steps

    @property
    def variable_names_(self) -> list[str]:
        """Names for the columns that the steps leave."""
        names = self.header_.labels
        return [names[n] for n in self.preprocessor_.chain.columns]

    @property
    def mean_(self) -> Vector:
        """What is subtracted from each row after the steps: the mean, or with `center=False` the scale's origin."""
        return self.preprocessor_.origin

    @property
    def scale_(self) -> Vector:
        """What each column is then divided by."""
        return self.preprocessor_.divisor

    def report(self) -> None:
        self.preprocessor_.report()
