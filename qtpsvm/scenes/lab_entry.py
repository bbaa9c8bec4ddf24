"""One model in the noise lab: its fit to the spoiled points, beside its fit to the clean ones."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from qtpsvm.arrays import Floats
from qtpsvm.controls import Values
from qtpsvm.data.sample import Sample
from qtpsvm.losses import Loss
from qtpsvm.problem import Problem
from qtpsvm.scenes import diagnosis
from qtpsvm.scenes.fitting import fit, problem_of, sample_of
from qtpsvm.scenes.runs import turn
from qtpsvm.solvers.result import Result
from qtpsvm.solvers.training import trained_form

BROKEN = 0.05
"""A model has broken when it is this much less accurate than on clean data."""
SWUNG = 30
"""A straight one has also broken when it is less accurate, and has turned by this many degrees."""


@dataclass(frozen=True, eq=False)
class Entry:
    """One model in the comparison. ``clean`` is the sample before any noise or edit."""

    key: str
    values: Values
    sample: Sample
    clean: Sample

    @cached_property
    def problem(self) -> Problem:
        return problem_of(self.sample, self.key, self.values)

    @cached_property
    def result(self) -> Result:
        return fit(self.sample, self.key, self.values)

    @cached_property
    def ghost(self) -> Floats | None:
        return fit(self.clean, self.key, self.values).x if self.clean.trainable else None

    @cached_property
    def accuracy(self) -> float | None:
        return self.sample.accuracy(self.result.x)

    @cached_property
    def clean_accuracy(self) -> float | None:
        return None if self.ghost is None else self.clean.accuracy(self.ghost)

    @property
    def broken(self) -> bool:
        return self.is_off(self.result.x)

    def is_off(self, x: Floats) -> bool:
        """Whether the boundary x has lost what the one on clean data had."""
        lost = (self.clean_accuracy or 0) - (self.sample.accuracy(x) or 0)
        straight = self.values["boundary"] == "straight"
        swung = straight and self.ghost is not None and turn(self.ghost, x) > SWUNG
        return lost > (diagnosis.GAIN if swung else BROKEN)

    @cached_property
    def margins(self) -> Floats:
        return self.problem.A @ self.result.x

    @cached_property
    def trained_loss(self) -> Loss:
        return trained_form(self.problem).loss

    def pull(self, u: Floats) -> Floats:
        """|ℓ′(u)| as a share of the most that this loss can pull."""
        return np.abs(self.trained_loss.slope(u)) / self.trained_loss.steepest

    @cached_property
    def redraws(self) -> list[tuple[Sample, Floats]]:
        """Fits to fresh jitter on bootstrap resamples, to show how far the boundary wanders."""
        if self.values["kind"] != "jitter":
            return []
        count = 8 if self.values["boundary"] == "straight" else 2
        samples = (sample_of(self.values, draw=draw) for draw in range(1, count + 1))
        return [(s, fit(s, self.key, self.values).x) for s in samples if s.trainable]

    @property
    def wobble(self) -> float | None:
        """The root-mean-square angle, in degrees, between those boundaries and their mean."""
        if len(self.redraws) < 3:
            return None
        xs = [x for _, x in self.redraws]
        return float(np.sqrt(np.mean([turn(x, np.mean(xs, axis=0)) ** 2 for x in xs])))
