"""Flow matching: networks that learn a posterior from simulations."""

from dataclasses import dataclass
from typing import Any, Literal, TypedDict, Unpack

import numpy as np
from numpy.typing import ArrayLike

from knell import _structs
from knell._arrays import Array, real, rows_of, span, vector
from knell._calls import (
    CData,
    Function,
    Handle,
    Path,
    call,
    get,
    saved_bytes,
    to_c_bytes,
    to_c_text,
)
from knell._capi import ffi, lib
from knell.errors import InvalidInputError
from knell.pool import Pool, pointer_to
from knell.stepping import Stepper


class TrainingOptions(TypedDict, total=False):
    """Whatever is left out is knell's choice."""

    seed: int
    path: Literal["trig", "linear"]
    """How noise is joined to an example."""
    rounds: int
    """Each is 32 steps of the optimiser, and a measure of the validation loss."""
    batch_size: int
    learning_rate: float
    embedding_width: int
    embedding_blocks: int
    width: int
    blocks: int


@dataclass(frozen=True)
class TrainingProgress:
    rounds_done: int
    rounds: int
    examples: int
    training_loss: float
    validation_loss: float
    best_validation_loss: float


class Flow(Handle):
    """A trained flow, from `read`, `from_bytes` or a training. It never changes.

    One for black holes is a fit's `flow` option. One of your own pairs draws and gives densities.
    """

    def __init__(self, create: Function, *arguments: object) -> None:
        super().__init__(lib.knell_flow_free, create, *arguments)
        parameter_count = ffi.new("int64_t*")
        self.data_count: int = get(lib.knell_flow_get_shape, self._pointer, parameter_count)
        self.parameter_count: int = parameter_count[0]

    @classmethod
    def read(cls, path: Path) -> "Flow":
        return cls(lib.knell_flow_read, to_c_text(path))

    @classmethod
    def from_bytes(cls, safetensors: bytes) -> "Flow":
        return cls(lib.knell_flow_load, *to_c_bytes(safetensors))

    def write(self, path: Path) -> None:
        """Replaces a .safetensors file atomically."""
        call(lib.knell_flow_write, self._pointer, to_c_text(path))

    def __bytes__(self) -> bytes:
        return saved_bytes(lib.knell_flow_save, self._pointer)

    def __reduce__(self) -> tuple[Any, ...]:
        return Flow.from_bytes, (bytes(self),)

    def draw(
        self, data: ArrayLike, count: int, *, seed: int = 1, pool: Pool | None = None
    ) -> Array:
        """Rows of parameters, given one row of data."""
        draws = np.empty((count, self.parameter_count))
        given = self._pointer, *span(vector(data, "data"))
        call(lib.knell_flow_draw, *given, seed, *span(draws), pointer_to(pool))
        return draws

    def log_density(self, data: ArrayLike, points: ArrayLike, *, pool: Pool | None = None) -> Array:
        """At one point or a row for each, given one row of data."""
        array = rows_of(points, self.parameter_count)
        density = np.empty(array.shape[:-1])
        given = self._pointer, *span(vector(data, "data"))
        call(lib.knell_flow_evaluate, *given, *span(array), *span(density), pointer_to(pool))
        return density[()]


def to_c_training(options: TrainingOptions) -> CData:
    return _structs.new(lib.knell_training_options_init, options)


class Training(Stepper[TrainingProgress, Flow]):
    """As `mbhb.trainer` or a case's `trainer` makes it. A step is one round."""

    _save, _load = lib.knell_trainer_save, lib.knell_trainer_load
    _write, _read = lib.knell_trainer_write, lib.knell_trainer_read

    def __init__(self, create: Function, *arguments: object) -> None:
        super().__init__(lib.knell_trainer_free, create, *arguments)

    @property
    def progress(self) -> TrainingProgress:
        return _structs.to_record(TrainingProgress, self._get(lib.knell_trainer_get_progress))

    @property
    def finished(self) -> bool:
        progress = self.progress
        return progress.rounds_done == progress.rounds

    def _advance(self) -> None:
        self._call(lib.knell_trainer_step)

    def flow(self) -> Flow:
        """The one with the least validation loss so far."""
        with self._lock:
            return Flow(lib.knell_trainer_create_flow, self._pointer)

    _outcome = flow


class Trainer(Training):
    """Learns p(parameters | data) from rows drawn from a prior, and rows simulated from them."""

    def __init__(
        self,
        parameters: ArrayLike,
        data: ArrayLike,
        *,
        pool: Pool | None = None,
        **options: Unpack[TrainingOptions],
    ) -> None:
        drawn, simulated = real(parameters, "parameters"), real(data, "data")
        if max(drawn.ndim, simulated.ndim) > 2 or len(drawn) != len(simulated):
            raise InvalidInputError(
                f"parameters has the shape {drawn.shape} and data {simulated.shape}; "
                "expected a row of each for each pair"
            )
        pairs = *span(drawn), *span(simulated), len(drawn)
        super().__init__(lib.knell_trainer_create, *pairs, to_c_training(options), pointer_to(pool))
