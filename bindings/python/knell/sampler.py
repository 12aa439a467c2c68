"""Runs of the sampler. Python drives each step, so no exception crosses the library's stack."""

import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, TypedDict, Unpack

import numpy as np
from numpy.typing import ArrayLike

from knell import _structs
from knell._arrays import Array, span, vector
from knell._calls import CData, Function, MutableHandle, Path, to_c_text
from knell._capi import ffi, lib
from knell.errors import InvalidInputError, KnellError, NotConvergedError, WrongStateError
from knell.pool import Pool, pointer_to
from knell.posterior import STATISTIC_NAMES, Posterior, Summary
from knell.priors import Priors, to_c_priors

LogLikelihood = Callable[[Array], ArrayLike]
"""Takes a row for each point, with the priors' order of columns, and gives ln L for each."""


class SamplerOptions(TypedDict, total=False):
    """Whatever is left out is knell's choice."""

    seed: int
    method: Literal["exact", "flow", "flow-only"]
    particles: int
    effective_draws: int
    max_likelihood_calls: int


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


class Run(MutableHandle):
    """A fit, as the `sampler` method of a built-in likelihood or a case makes it."""

    def __init__(self, column_names: Sequence[str], create: Function, *arguments: object) -> None:
        started_s = time.perf_counter()
        super().__init__(lib.knell_sampler_free, create, *arguments)
        self.column_names = tuple(column_names)
        self.sampling_time_s = time.perf_counter() - started_s
        """On the wall clock, in this process."""

    @property
    def options(self) -> SamplerOptions:
        """Those in force, with knell's choices."""
        struct = to_c_options({})
        self._call(lib.knell_sampler_get_options, struct)
        names = SamplerOptions.__annotations__
        return {name: _structs.read(struct, name) for name in names}  # type: ignore[return-value]

    @property
    def progress(self) -> Progress:
        return _structs.to_record(Progress, self._get(lib.knell_sampler_get_progress))

    @property
    def finished(self) -> bool:
        return bool(self._get(lib.knell_sampler_get_progress).phase == lib.KNELL_PHASE_FINISHED)

    def _advance(self) -> None:
        self._call(lib.knell_sampler_step)

    def step(self) -> None:
        started_s = time.perf_counter()
        self._advance()
        self.sampling_time_s += time.perf_counter() - started_s

    def __iter__(self) -> Iterator[Progress]:
        """Takes each remaining step, and gives the progress after it."""
        while not self.finished:
            self.step()
            yield self.progress

    def run(
        self,
        *,
        on_progress: Callable[[Progress], object] | None = None,
        checkpoint: Path | None = None,
        checkpoint_interval_s: float = 60.0,
    ) -> Posterior:
        """Samples to the end.

        An exception in the likelihood or `on_progress`, or Ctrl-C, stops it, and another call goes
        on to the same bytes. The `checkpoint` file is resumed from if it exists, and is written at
        intervals, on such an exception, and at the end.
        """
        if checkpoint is not None and self.progress.likelihood_calls == 0:
            self._get(lib.knell_checkpoint_read, to_c_text(checkpoint))
        written_s = time.monotonic()
        try:
            while not self.finished:
                self.step()
                if on_progress is not None:
                    on_progress(self.progress)
                if time.monotonic() - written_s >= checkpoint_interval_s:
                    self._write_checkpoint(checkpoint)
                    written_s = time.monotonic()
        except BaseException as stop:
            # What the library refused would be refused again on resuming.
            if not isinstance(stop, KnellError):
                self._write_checkpoint(checkpoint)
            raise
        self._write_checkpoint(checkpoint)
        return self.posterior()

    def _write_checkpoint(self, path: Path | None) -> None:
        if path is not None:
            self._call(lib.knell_checkpoint_write, to_c_text(path))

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

    def save(self) -> bytes:
        """A checkpoint."""
        with self._lock:
            buffer = ffi.new("char[]", self._get(lib.knell_sampler_save, ffi.NULL, 0))
            self._get(lib.knell_sampler_save, buffer, len(buffer))
        return bytes(ffi.buffer(buffer))

    def load(self, checkpoint: bytes) -> None:
        """Resumes. A checkpoint that is damaged, or of another run, is refused."""
        buffer = ffi.from_buffer(checkpoint)
        self._call(lib.knell_sampler_load, buffer, len(buffer))


class Sampler(Run):
    """A sampler of your own likelihood. Without one, drive it by `ask` and `tell`.

    `identity` is any bytes that identify the likelihood: a checkpoint made with others is refused.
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
        data = ffi.from_buffer(identity)
        super().__init__(
            [*priors, *STATISTIC_NAMES],
            lib.knell_sampler_create,
            *to_c_priors(priors, list(priors)),
            to_c_options(options),
            data,
            len(data),
            pointer_to(pool),
        )
        self._log_likelihood = log_likelihood
        self._batch_shape = (self.options["particles"], len(priors))

    def ask(self) -> Array:
        """A row for each of the next points, of which there may be none."""
        points = np.empty(self._batch_shape)
        return points[: self._get(lib.knell_sampler_ask, *span(points))]

    def tell(self, log_likelihoods: ArrayLike) -> None:
        """Takes ln L, which may be -inf, for each of those points."""
        self._call(lib.knell_sampler_tell, *span(vector(log_likelihoods, "the log-likelihood")))

    def _advance(self) -> None:
        if self._log_likelihood is None:
            raise WrongStateError("this sampler has no likelihood; use ask and tell")
        with self._lock:
            points = self.ask()
            self.tell(self._log_likelihood(points) if len(points) else [])
