"""Case files and results, as the command has them."""

import warnings
from collections.abc import Callable
from typing import Unpack

from knell import _structs
from knell._arrays import Array, copy_of
from knell._calls import Handle, MutableHandle, Path, call, from_c_text, get, to_c_text
from knell._capi import ffi, lib
from knell.errors import CaseWarning, NotConvergedError
from knell.flow import Training, TrainingOptions, to_c_training
from knell.likelihood import Evaluator
from knell.pool import Pool, pointer_to
from knell.posterior import STATISTIC_NAMES, Posterior
from knell.sampler import Progress, Run, SamplerOptions, to_c_options


class Case(Evaluator):
    """A case file, with its data read. Call it for the log-likelihood ratio of points.

    Each reason for care is issued as a CaseWarning.
    """

    _evaluate = lib.knell_case_evaluate

    def __init__(self, path: Path) -> None:
        super().__init__(lib.knell_case_free, lib.knell_case_read, to_c_text(path))
        columns = from_c_text(get(lib.knell_case_get_column_names, self._pointer))
        self.column_names = tuple(columns.split())
        self.parameter_names = self.column_names[: self.column_names.index(STATISTIC_NAMES[0])]
        for advice in from_c_text(get(lib.knell_case_get_advisories, self._pointer)).splitlines():
            warnings.warn(advice, CaseWarning, stacklevel=2)

    def _read_table(self, function: Callable[..., int], path: Path) -> Handle:
        return Handle(lib.knell_table_free, function, self._pointer, to_c_text(path))

    def read_points(self, path: Path) -> Array:
        """A text table's points, found by their columns' headings."""
        table = self._read_table(lib.knell_case_read_points, path)
        values, row_count = ffi.new("double**"), ffi.new("int64_t*")
        width = get(lib.knell_table_get, table._pointer, values, row_count)
        return copy_of(values[0], row_count[0] * width).reshape(-1, width)

    def sampler(self, *, pool: Pool | None = None, **options: Unpack[SamplerOptions]) -> Run:
        """A fit. The options override those of the case's [sampler] table."""
        stated = to_c_options({})
        call(lib.knell_case_get_sampler_options, self._pointer, stated)
        arguments = self._pointer, _structs.fill(stated, options), pointer_to(pool)
        return Run(self.column_names, lib.knell_case_create_sampler, *arguments)

    def trainer(self, *, pool: Pool | None = None, **options: Unpack[TrainingOptions]) -> Training:
        """Trains a flow for a black-hole case's priors, detector, noise and segment."""
        arguments = self._pointer, to_c_training(options), pointer_to(pool)
        return Training(lib.knell_case_create_trainer, *arguments)

    def fit(
        self,
        out: Path | None = None,
        *,
        pool: Pool | None = None,
        on_progress: Callable[[Progress], object] | None = None,
        checkpoint: Path | None = None,
        **options: Unpack[SamplerOptions],
    ) -> "Result":
        """What `knell fit` does. See Run.run and Result.write."""
        if out is not None:
            call(lib.knell_result_check_path, to_c_text(out))
        run = self.sampler(pool=pool, **options)
        try:
            run.run(on_progress=on_progress, checkpoint=checkpoint)
        except NotConvergedError as error:
            if out is not None:
                try:
                    Result(self, run, pool=pool).write(out)
                except NotConvergedError as with_side_file:
                    error.args = with_side_file.args
            raise
        result = Result(self, run, pool=pool)
        if out is not None:
            result.write(out)
        return result


class Result(MutableHandle):
    """What a case's finished run found. Print it for a summary, with any warnings."""

    def __init__(self, case: Case, run: Run, *, pool: Pool | None = None) -> None:
        sources = case._pointer, run._pointer, run.elapsed_s, pointer_to(pool)
        with run._lock:
            super().__init__(lib.knell_result_free, lib.knell_result_create, *sources)
        self._case, self._run, self._pool = case, run, pool

    @property
    def posterior(self) -> Posterior:
        """If the run did not converge, this raises NotConvergedError."""
        return self._run.posterior()

    def compare(self, signal: Path) -> float:
        """The median waveform's fitting factor against a signal.txt. The result keeps it."""
        table = self._case._read_table(lib.knell_case_read_signal, signal)
        return float(self._get(lib.knell_result_compare, table._pointer))

    def write(self, path: Path) -> None:
        """Replaces a .json, .hdf5, .h5 or .dat file atomically.

        A fit that did not converge goes to NAME.unconverged.EXTENSION, and raises
        NotConvergedError.
        """
        self._call(lib.knell_result_write, to_c_text(path), pointer_to(self._pool))

    def __str__(self) -> str:
        with self._lock:
            return from_c_text(self._get(lib.knell_result_describe))
