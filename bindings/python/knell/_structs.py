"""The structs and enumerations of knell.h as keywords, dataclasses and names."""

import dataclasses
import functools
from collections.abc import Mapping
from typing import Any, TypeVar

from knell._calls import CData, Function, Handle, call, to_c_text
from knell._capi import ffi, lib
from knell.errors import InvalidInputError

Record = TypeVar("Record")

# Fields whose values are the constants KNELL_<FIELD>_*.
_ENUMERATED = {
    "domain",
    "geometry",
    "method",
    "path",
    "phase",
    "spectral_type",
    "verdict",
    "window",
}
_SPELLINGS = {"METHOD_DEFAULT": "exact"} | {
    f"SPECTRAL_TYPE_{name.upper()}": name for name in ("I", "Ib", "II", "III")
}


@functools.cache
def _constants(enumeration: str) -> dict[str, int]:
    prefix = f"KNELL_{enumeration.upper()}_"
    found = {}
    for constant in dir(lib):
        if constant.startswith(prefix):
            plain = constant.removeprefix(prefix).lower().replace("_", "-")
            found[_SPELLINGS.get(constant.removeprefix("KNELL_"), plain)] = getattr(lib, constant)
    return found


def to_constant(enumeration: str, name: str) -> int:
    known = _constants(enumeration)
    if name not in known:
        raise InvalidInputError(f"{enumeration} is {name!r}; expected one of {', '.join(known)}")
    return known[name]


def from_constant(enumeration: str, value: int) -> Any:
    return next(name for name, known in _constants(enumeration).items() if known == value)


def _to_field(name: str, field_type: CData, value: Any) -> Any:
    if name in _ENUMERATED:
        return to_constant(name, value)
    if field_type == ffi.typeof("char*"):
        return ffi.new("char[]", to_c_text(value))
    return value._pointer if isinstance(value, Handle) else value


def fill(struct: CData, values: Mapping[str, Any]) -> CData:
    """Sets the fields that are not None. The result keeps alive what they point to."""
    fields = dict(ffi.typeof(struct).item.fields)
    known = [name for name in fields if name != "size"]
    kept = []
    for name, value in values.items():
        if name not in known:
            raise TypeError(f"unknown option {name!r}; expected one of {', '.join(known)}")
        if value is None:
            continue
        try:
            kept.append(_to_field(name, fields[name].type, value))
            setattr(struct, name, kept[-1])
        except (TypeError, OverflowError) as problem:
            raise InvalidInputError(f"{name} is {value!r}: {problem}") from None
    return ffi.gc(struct, lambda _: kept.clear())


def new(initialise: Function, values: Mapping[str, Any]) -> CData:
    """A struct with the library's defaults, and these values in their place."""
    struct = ffi.new(ffi.typeof(initialise).args[0])
    call(initialise, struct, ffi.sizeof(struct[0]))
    return fill(struct, values)


def read(struct: CData, name: str) -> Any:
    value = getattr(struct, name)
    return from_constant(name, value) if name in _ENUMERATED else value


def to_record(record: type[Record], struct: CData) -> Record:
    """A dataclass whose fields are named as the struct's."""
    values = {}
    for field in dataclasses.fields(record):  # type: ignore[arg-type]
        value = read(struct, field.name)
        if field.type is bool:
            value = bool(value)
        values[field.name] = tuple(value) if isinstance(value, ffi.CData) else value
    return record(**values)
