"""What the built-in likelihoods have in common."""

from collections.abc import Callable, Sequence
from typing import Any, ClassVar, Unpack

import numpy as np

from knell._arrays import Array, Points, as_points, span
from knell._calls import Function, Handle, call
from knell.pool import Pool, pointer_to
from knell.posterior import STATISTIC_NAMES
from knell.priors import Priors, to_c_priors
from knell.sampler import Run, SamplerOptions, to_c_options


class Evaluator(Handle):
    """A log-likelihood ratio against noise. It never changes, so threads may share it."""

    parameter_names: Sequence[str]
    _evaluate: ClassVar[Function]

    def __call__(self, points: Points, *, pool: Pool | None = None) -> Array:
        """(d|h) - (h|h)/2: a number for one point, and an array for several."""
        return self._map(type(self)._evaluate, points, pool)

    def _map(self, function: Function, points: Points, pool: Pool | None) -> Array:
        array = as_points(points, self.parameter_names)
        values = np.empty(array.shape[:-1])
        call(function, self._pointer, *span(array), *span(values), pointer_to(pool))
        return values[()]


class Likelihood(Evaluator):
    """A built-in model's likelihood of arrays. It can be pickled."""

    log_noise_evidence: float
    """ln L of noise alone, -(d|d)/2."""
    _create_sampler: ClassVar[Function]
    _derived_names: ClassVar[Sequence[str]]
    _remake: Callable[[], "Likelihood"]

    def sampler(
        self, priors: Priors, *, pool: Pool | None = None, **options: Unpack[SamplerOptions]
    ) -> Run:
        """A fit with the model's own moves."""
        return Run(
            [*self.parameter_names, *STATISTIC_NAMES, *self._derived_names],
            type(self)._create_sampler,
            self._pointer,
            *to_c_priors(priors, self.parameter_names),
            to_c_options(options),
            pointer_to(pool),
        )

    def __reduce__(self) -> tuple[Any, ...]:
        return self._remake, ()
