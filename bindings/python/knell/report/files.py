"""Reading nested files with checks, and writing files whole."""

import contextlib
import json
import math
import os
import secrets
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import numpy.typing as npt

Array = npt.NDArray[np.float64]

_HDF5_SIGNATURE = b"\x89HDF"
_MAX_BYTES = 2**31


class InputError(ValueError):
    """A file or an option is at fault, and the message says how."""


class Tree:
    """A table of tables, whose members are found by paths such as "diagnostics/verdict"."""

    def __init__(self, content: object, file: Path, place: str = "") -> None:
        self._content, self._file, self._place = content, file, place

    def fault(self, path: str, expected: str) -> InputError:
        return InputError(f"{self._file}: expected {self._place}{path} to be {expected}")

    def _find(self, path: str) -> Any:
        value = self._content
        if isinstance(value, dict) and path in value:  # A column's own name may have a slash.
            return value[path]
        for key in path.split("/"):
            value = value.get(key) if isinstance(value, dict) else None
        return value

    def __contains__(self, path: str) -> bool:
        return self._find(path) is not None

    def __iter__(self) -> Iterator[str]:
        return iter(self._content if isinstance(self._content, dict) else ())

    def __getitem__(self, path: str) -> "Tree":
        """An absent table is an empty one."""
        return Tree(self._find(path), self._file, f"{self._place}{path}/")

    def trees(self, path: str) -> list["Tree"]:
        members = self._find(path)
        if isinstance(members, dict):  # HDF5 names them 0, 1, ...
            members = [members.get(str(index)) for index in range(len(members))]
        if not isinstance(members, list):
            raise self.fault(path, "a list of tables")
        place = f"{self._place}{path}"
        return [Tree(member, self._file, f"{place}/{i}/") for i, member in enumerate(members)]

    def number(self, path: str) -> float:
        """NaN if it is absent."""
        value = self._find(path)
        if not isinstance(value, int | float | None):
            raise self.fault(path, "a number")
        return math.nan if value is None else float(value)

    def text(self, path: str) -> str:
        value = self._find(path)
        if not isinstance(value, str | int):
            raise self.fault(path, "text")
        return _printable(str(value))

    def texts(self, path: str) -> list[str]:
        values = self._find(path)
        if not isinstance(values, list | np.ndarray) or not all(isinstance(v, str) for v in values):
            raise self.fault(path, "a list of texts")
        return [_printable(value) for value in values]

    def array(self, path: str, size: int | None = None) -> Array:
        with contextlib.suppress(TypeError, ValueError, OverflowError):
            values = np.asarray(self._find(path), float)
            if values.ndim == 1 and size in (None, len(values)):
                return values
        raise self.fault(path, "a list of numbers" if size is None else f"a list of {size} numbers")


def check_format(tree: Tree, newest: int) -> None:
    if not (version := tree.number("format_version")) <= newest:
        expected = f"at most {newest}, the newest that this knell reads, but it is {version:g}"
        raise tree.fault("format_version", expected)


def _printable(text: str) -> str:
    return text.encode(errors="replace").decode()


def _hdf5_member(member: Any) -> object:
    if hasattr(member, "items"):
        return {name: _hdf5_member(value) for name, value in member.items()}
    value = member.asstr()[()] if member.dtype.kind == "O" else member[()]
    return value.item() if isinstance(value, np.generic) else value


def read_bytes(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            if os.fstat(file.fileno()).st_size > _MAX_BYTES:
                raise InputError(f"{path}: is over the limit of 2 GiB")
            return file.read()
    except OSError as error:
        raise InputError(f"{path}: cannot be read: {error.strerror}") from None


def read_tree(path: Path) -> Tree:
    """From JSON or HDF5."""
    content = read_bytes(path)
    try:
        if not content.startswith(_HDF5_SIGNATURE):
            return Tree(json.loads(content), path)
        import h5py

        with h5py.File(path) as file:
            return Tree(_hdf5_member(file), path)
    except (OSError, ValueError, KeyError, AttributeError, RuntimeError) as error:
        raise InputError(f"{path}: is not whole JSON or HDF5: {error}") from None


def write_atomically(path: Path, content: bytes) -> None:
    staged = path.with_name(f".knell-{secrets.token_hex(8)}")
    try:
        with staged.open("xb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        staged.replace(path)
    except OSError as error:
        raise OSError(f"{path}: cannot be written: {error.strerror}") from None
    finally:
        with contextlib.suppress(OSError):
            staged.unlink()
