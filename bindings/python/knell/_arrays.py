"""NumPy arrays as the pointers and lengths of knell.h."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from knell._calls import CData
from knell._capi import ffi
from knell.errors import InvalidInputError

Array = NDArray[np.float64]
ComplexArray = NDArray[np.complex128]
Points = ArrayLike | Mapping[str, ArrayLike]
"""One point or a row for each, or else each parameter's values by name, as in a data frame."""

_DOUBLES = ffi.typeof("double[]")


def span(array: Array | ComplexArray) -> tuple[CData, int]:
    """A pointer that keeps the contiguous array alive, and its length in doubles."""
    return ffi.from_buffer(_DOUBLES, array), array.nbytes // 8


def real(values: ArrayLike, name: str) -> Array:
    array = np.asarray(values)
    if array.dtype.kind not in "fiu":
        raise InvalidInputError(f"{name} holds {array.dtype}; expected real numbers")
    return np.ascontiguousarray(array, dtype=np.float64)


def _one_dimensional(array: NDArray[Any], name: str) -> None:
    if array.ndim != 1:
        raise InvalidInputError(f"{name} has the shape {array.shape}; expected one dimension")


def vector(values: ArrayLike, name: str) -> Array:
    array = real(values, name)
    _one_dimensional(array, name)
    return array


def complex_vector(values: ArrayLike, name: str) -> ComplexArray:
    array = np.ascontiguousarray(values, dtype=np.complex128)
    _one_dimensional(array, name)
    return array


def channels(values: ArrayLike, name: str) -> Array | ComplexArray:
    """A copy of a matrix, which stays real or complex."""
    array = np.array(values, order="C")
    if array.ndim != 2:
        raise InvalidInputError(f"{name} has the shape {array.shape}; expected rows of one length")
    return array.astype(np.complex128, copy=False) if np.iscomplexobj(array) else real(array, name)


def curve(abscissae: ArrayLike, values: ArrayLike, name: str) -> tuple[Array, Array]:
    """Two vectors that the library takes with one length."""
    x, y = vector(abscissae, name), vector(values, name)
    if len(x) != len(y) or len(x) == 0:
        raise InvalidInputError(f"{name} has {len(x)} frequencies and {len(y)} values")
    return x, y


def copy_of(pointer: CData, length: int) -> Array:
    return np.frombuffer(ffi.buffer(pointer, 8 * length), dtype=np.float64).copy()


def _stack(columns: Any, names: Sequence[str]) -> ArrayLike:
    try:
        return np.transpose([columns[name] for name in names])
    except KeyError as missing:
        raise InvalidInputError(f"points lacks the parameter {missing}") from None


def rows_of(points: ArrayLike, width: int) -> Array:
    """An array of one point, or of a row for each."""
    array = real(points, "points")
    if array.ndim > 2 or array.shape[-1] != width:
        raise InvalidInputError(
            f"points has the shape {array.shape}; expected ({width},) or (n, {width})"
        )
    return array


def as_points(points: Points, names: Sequence[str]) -> Array:
    return rows_of(_stack(points, names) if hasattr(points, "keys") else points, len(names))
