"""Calls into knell.h, with errors raised and handles freed. Every call releases the GIL."""

import os
import threading
from collections.abc import Callable
from typing import Any

from knell import errors
from knell._capi import ffi, lib

CData = Any
Function = Callable[..., int]
Path = str | os.PathLike[str]

_ERROR = ffi.typeof("knell_error*")
_EXCEPTIONS = {
    lib.KNELL_INVALID_INPUT: errors.InvalidInputError,
    lib.KNELL_INVALID_LIKELIHOOD: errors.InvalidLikelihoodError,
    lib.KNELL_WRONG_STATE: errors.WrongStateError,
    lib.KNELL_NOT_CONVERGED: errors.NotConvergedError,
    lib.KNELL_OUT_OF_MEMORY: errors.OutOfMemoryError,
    lib.KNELL_SYSTEM_ERROR: errors.SystemFailureError,
}


def from_c_text(text: CData) -> str:
    return bytes(ffi.string(text)).decode(errors="replace")


def to_c_text(text: Path) -> bytes:
    encoded = os.fsencode(text)
    if b"\0" in encoded:
        raise errors.InvalidInputError(f"{text!r} holds a NUL character")
    return encoded


def to_c_bytes(data: bytes) -> tuple[CData, int]:
    buffer = ffi.from_buffer(data)
    return buffer, len(buffer)


def call(function: Function, *arguments: object) -> None:
    """Calls a function with all its arguments but the error."""
    error = ffi.new(_ERROR)
    status = function(*arguments, error)
    if status != 0:
        raise _EXCEPTIONS.get(status, errors.KnellError)(from_c_text(error.message))


def _new_output(function: Function) -> CData:
    return ffi.new(ffi.typeof(function).args[-2])


def get(function: Function, *arguments: object) -> Any:
    """Calls a function whose last argument before the error is an output, and returns that."""
    output = _new_output(function)
    call(function, *arguments, output)
    return output[0]


def saved_bytes(save: Function, pointer: CData) -> bytes:
    buffer = ffi.new("char[]", get(save, pointer, ffi.NULL, 0))
    get(save, pointer, buffer, len(buffer))
    return bytes(ffi.buffer(buffer))


class Handle:
    """Owns an object of the library, which is freed with it."""

    def __init__(self, free: Callable[[CData], None], create: Function, *arguments: object) -> None:
        # The owner exists before the object does, so a Ctrl-C as the call returns cannot leak it.
        self._owner = ffi.gc(_new_output(create), lambda slot: free(slot[0]))
        call(create, *arguments, self._owner)
        self._pointer: CData = self._owner[0]


class MutableHandle(Handle):
    """A handle that calls change, so that threads must take turns with it."""

    def __init__(self, free: Callable[[CData], None], create: Function, *arguments: object) -> None:
        super().__init__(free, create, *arguments)
        self._lock = threading.RLock()

    def _call(self, function: Function, *arguments: object) -> None:
        with self._lock:
            call(function, self._pointer, *arguments)

    def _get(self, function: Function, *arguments: object) -> Any:
        with self._lock:
            return get(function, self._pointer, *arguments)
