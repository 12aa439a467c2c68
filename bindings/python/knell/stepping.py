"""Work that Python drives step by step, so that no exception crosses the library's stack."""

import os
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from typing import ClassVar, Generic, TypeVar

from knell._calls import Function, MutableHandle, Path, saved_bytes, to_c_bytes, to_c_text
from knell.errors import KnellError

Report = TypeVar("Report")
Outcome = TypeVar("Outcome")


class Stepper(MutableHandle, ABC, Generic[Report, Outcome]):
    """A fit or a training."""

    _save: ClassVar[Function]
    _load: ClassVar[Function]
    _write: ClassVar[Function]
    _read: ClassVar[Function]

    def __init__(self, free: Callable[..., None], create: Function, *arguments: object) -> None:
        started_s = time.perf_counter()
        super().__init__(free, create, *arguments)
        self._has_begun = False
        self.elapsed_s = time.perf_counter() - started_s
        """What setting up and the steps have taken on the wall clock, in this process."""

    @property
    @abstractmethod
    def progress(self) -> Report: ...

    @property
    @abstractmethod
    def finished(self) -> bool: ...

    @abstractmethod
    def _advance(self) -> None: ...

    @abstractmethod
    def _outcome(self) -> Outcome: ...

    def _prepare_to_resume(self) -> None:
        """Does what the library needs to tell whether a checkpoint is of this work."""

    def step(self) -> None:
        started_s = time.perf_counter()
        self._advance()
        self._has_begun = True
        self.elapsed_s += time.perf_counter() - started_s

    def __iter__(self) -> Iterator[Report]:
        """Takes each remaining step, and gives the progress after it."""
        while not self.finished:
            self.step()
            yield self.progress

    def run(
        self,
        *,
        on_progress: Callable[[Report], object] | None = None,
        checkpoint: Path | None = None,
        checkpoint_interval_s: float = 60.0,
    ) -> Outcome:
        """Goes on to the end.

        An exception in a callback, or Ctrl-C, stops it, and another call goes on to the same bytes.
        Work that has not begun resumes from the `checkpoint` file if that exists. The file is
        written at intervals, on such an exception, and at the end.
        """
        if checkpoint is not None and not self._has_begun:
            if os.path.exists(checkpoint):
                self._prepare_to_resume()
            self._get(type(self)._read, to_c_text(checkpoint))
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
        return self._outcome()

    def _write_checkpoint(self, path: Path | None) -> None:
        if path is not None:
            self._call(type(self)._write, to_c_text(path))

    def save(self) -> bytes:
        """A checkpoint."""
        with self._lock:
            return saved_bytes(type(self)._save, self._pointer)

    def load(self, checkpoint: bytes) -> None:
        """Resumes. A checkpoint that is damaged, or of other work, is refused."""
        self._prepare_to_resume()
        self._call(type(self)._load, *to_c_bytes(checkpoint))
        self._has_begun = True
