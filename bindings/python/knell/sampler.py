"""Runs of the sampler."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal, TypedDict, Unpack

import numpy as np
from numpy.typing import ArrayLike

from knell import _structs
from knell._arrays import Array, span, vector
from knell._calls import CData, Function, to_c_bytes
from knell._capi import lib
from knell.errors import InvalidInputError, NotConvergedError, WrongStateError
from knell.flow import Flow
from knell.pool import Pool, pointer_to
from knell.posterior import STATISTIC_NAMES, Posterior, Summary
from knell.priors import Priors, to_c_priors
from knell.stepping import Stepper

LogLikelihood = Callable[[Array], ArrayLike]
"""Takes a row for each point, with the priors' order of columns, and gives ln L for each."""


class SamplerOptions(TypedDict, total=False):
    """Whatever is left out is knell's choice."""

    seed: int
    method: Literal["exact", "flow", "flow-only"]
    particles: int
    effective_draws: int
    max_likelihood_calls: int
    flow: Flow
    """For black holes, in place of the built-in one."""


@dataclass(frozen=True)
class Progress:
    phase: Literal["prior", "annealing", "posterior", "finished"]
    likelihood_calls: int
    inverse_temperature: float
    effective_draws: float
    fraction_done: float
    """A guess, from 0 to 1."""


def to_c_options(options: SamplerOptions) -> CData:
    return _structs.new(lib.knell_sampler_options_init, options)


class Run(Stepper[Progress, Posterior]):
    """A fit, as the `sampler` method of a built-in likelihood or a case makes it."""

    _save, _load = lib.knell_sampler_save, lib.knell_sampler_load
    _write, _read = lib.knell_checkpoint_write, lib.knell_checkpoint_read

    def __init__(self, column_names: Sequence[str], create: Function, *arguments: object) -> None:
        super().__init__(lib.knell_sampler_free, create, *arguments)
        self.column_names = tuple(column_names)

    @property
    def options(self) -> SamplerOptions:
        """Those in force, with knell's choices, but for the flow."""
        struct = to_c_options({})
        self._call(lib.knell_sampler_get_options, struct)
        names = [name for name in SamplerOptions.__annotations__ if name != "flow"]
        return {name: _structs.read(struct, name) for name in names}  # type: ignore[return-value]

    @property
    def progress(self) -> Progress:
        return _structs.to_record(Progress, self._get(lib.knell_sampler_get_progress))

    @property
    def finished(self) -> bool:
        return bool(self._get(lib.knell_sampler_get_progress).phase == lib.KNELL_PHASE_FINISHED)

    def _advance(self) -> None:
        self._call(lib.knell_sampler_step)

    def posterior(self) -> Posterior:
        """Of a finished run. One that did not converge raises NotConvergedError."""
        summary = self._get(lib.knell_sampler_get_summary)
        table = np.empty((summary.draw_count, summary.column_count))
        posterior = Posterior(self.column_names, table, _structs.to_record(Summary, summary))
        try:
            self._call(lib.knell_sampler_get_draws, *span(table))
        except NotConvergedError as error:
            error.posterior = posterior
            raise
        return posterior

    _outcome = posterior


class Sampler(Run):
    """A sampler of your own likelihood. Without one, drive it by `ask` and `tell`.

    `identity` is any bytes that identify the likelihood: a checkpoint made with others is refused.
    Without it, resuming compares the first batch's values, so a noisy likelihood needs one.
    The pool serves the sampler's own work; the likelihood is called on the calling thread.
    """

    def __init__(
        self,
        priors: Priors,
        log_likelihood: LogLikelihood | None = None,
        *,
        identity: bytes = b"",
        pool: Pool | None = None,
        **options: Unpack[SamplerOptions],
    ) -> None:
        for name in STATISTIC_NAMES:
            if name in priors:
                raise InvalidInputError(f"{name} names a column of the draws, not a parameter")
        super().__init__(
            [*priors, *STATISTIC_NAMES],
            lib.knell_sampler_create,
            *to_c_priors(priors, list(priors)),
            to_c_options(options),
            *to_c_bytes(identity),
            pointer_to(pool),
        )
        self._log_likelihood = log_likelihood
        self._is_known_by_values = log_likelihood is not None and not identity
        self._batch_shape = (self.options["particles"], len(priors))

    def ask(self) -> Array:
        """A row for each of the next points, of which there may be none."""
        points = np.empty(self._batch_shape)
        return points[: self._get(lib.knell_sampler_ask, *span(points))]

    def tell(self, log_likelihoods: ArrayLike) -> None:
        """Takes ln L, which may be -inf, for each of those points."""
        self._call(lib.knell_sampler_tell, *span(vector(log_likelihoods, "the log-likelihood")))
        self._has_begun = True

    def _prepare_to_resume(self) -> None:
        if self._is_known_by_values and self.progress.likelihood_calls == 0:
            self._advance()
            self._has_begun = False  # So that a checkpoint which is refused stays so.

    def _advance(self) -> None:
        if self._log_likelihood is None:
            raise WrongStateError("this sampler has no likelihood; use ask and tell")
        with self._lock:
            points = self.ask()
            self.tell(self._log_likelihood(points) if len(points) else [])
