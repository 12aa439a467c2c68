"""Writes Fortran's `bind(c)` layer."""

import textwrap
from collections.abc import Iterator

from header import Function, Header, Variable

TYPES = {
    "char": "character(kind=c_char)",
    "double": "real(c_double)",
    "float": "real(c_float)",
    "int32_t": "integer(c_int32_t)",
    "int64_t": "integer(c_int64_t)",
    "knell_status": "integer(c_int32_t)",
    "uint64_t": "integer(c_int64_t)",
    "void": "type(*)",
}
ZEROS = {"character": "c_null_char", "real": "0", "integer": "0", "type": "c_null_ptr"}

PREAMBLE = """\
! Written from knell.h by `./dev generate`.

!> knell.h as it stands. A handle is a `c_ptr`, and an absent argument is a null pointer.
module knell_c
  use, intrinsic :: iso_c_binding, only: c_char, c_double, c_float, c_funptr, c_int32_t, &
    c_int64_t, c_null_char, c_null_ptr, c_ptr, c_sizeof
  implicit none (type, external)
  private :: c_char, c_double, c_float, c_funptr, c_int32_t, c_int64_t, c_null_char, c_null_ptr, &
    c_ptr, c_sizeof
"""


def wrap(line: str) -> str:
    return " &\n".join(textwrap.wrap(line, 98, subsequent_indent=" " * 8))


def constant_line(name: str, value: str) -> str:
    if value.lstrip("-").isdigit():
        return f"  integer, parameter :: {name} = {value}"
    return f"  real(c_double), parameter :: {name} = {value}_c_double"


def struct_lines(name: str, members: list[Variable]) -> Iterator[str]:
    yield f"  type, bind(c) :: {name}"
    for member in members:
        kind = "type(c_ptr)" if member.stars else TYPES[member.base]
        extent = f"({member.extent})" if member.extent else ""
        # Clearing the message would cost every call some time, and a size must come from `_init`.
        is_preset = name != "knell_error" and member.name != "size"
        start = f" = {ZEROS[kind.partition('(')[0]]}" if is_preset else ""
        yield f"    {kind} :: {member.name}{extent}{start}"
    yield "  end type\n"


def declaration(parameter: Variable, header: Header) -> str:
    name, base = parameter.name, parameter.base
    if base in header.callbacks:
        return f"type(c_funptr), value :: {name}"
    if parameter.stars == 0:
        return f"{TYPES[base]}, value :: {name}"
    if parameter.stars == 2:
        return f"type(c_ptr), intent(out) :: {name}"
    if base in header.handles or (base == "void" and not parameter.is_array):
        return f"type(c_ptr), value :: {name}"
    intent = "in" if parameter.is_const else "inout"
    extent = "(*)" if parameter.is_array or base == "char" else ""
    return f"{TYPES.get(base, f'type({base})')}, intent({intent}), optional :: {name}{extent}"


def function_lines(function: Function, header: Header) -> Iterator[str]:
    kind = "subroutine" if function.result == "void" else "function"
    names = ", ".join(one.name for one in function.parameters)
    yield wrap(f"    {kind} {function.name}({names}) bind(c)")
    yield "      import"
    yield from (f"      {declaration(one, header)}" for one in function.parameters)
    if kind == "function":
        yield f"      {TYPES[function.result]} :: {function.name}"
    yield f"    end {kind}\n"


def constructor_lines(name: str, members: list[Variable]) -> Iterator[str]:
    """A struct with the library's defaults, and a keyword for each number to change."""
    keywords = [one for one in members[1:] if not one.stars and not one.extent]
    yield wrap(f"  function new_{name}({', '.join(one.name for one in keywords)}) result(made)")
    for one in keywords:
        kind = "integer" if "int" in one.base else TYPES[one.base]
        yield f"    {kind}, intent(in), optional :: {one.name}"
    yield f"    type({name}) :: made"
    yield f"    if ({name}_init(made, c_sizeof(made)) /= KNELL_OK) &"
    yield '      error stop "libknell is older than the module"'
    yield from (f"    if (present({one.name})) made%{one.name} = {one.name}" for one in keywords)
    yield "  end function\n"


def lines(header: Header) -> Iterator[str]:
    yield PREAMBLE
    yield from (constant_line(name, value) for name, value in header.constants.items())
    yield ""
    for name, members in header.structs.items():
        yield from struct_lines(name, members)
    yield "  interface"
    for function in header.functions:
        yield from function_lines(function, header)
    yield "  end interface\n"
    in_libknell = {one.name for one in header.functions if not one.in_io_library}
    constructed = [name for name in header.structs if f"{name}_init" in in_libknell]
    for name in constructed:
        yield f"  interface {name}\n    module procedure new_{name}\n  end interface"
        yield f"  private :: new_{name}\n"
    yield "contains\n"
    for name in constructed:
        yield from constructor_lines(name, header.structs[name])
    yield "end module"
