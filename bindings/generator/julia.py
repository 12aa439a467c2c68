"""Writes Julia's `ccall` layer."""

from collections.abc import Iterator

from header import Function, Header, Variable

TYPES = {
    "char": "UInt8",
    "double": "Float64",
    "float": "Float32",
    "int32_t": "Int32",
    "int64_t": "Int64",
    "knell_status": "Int32",
    "uint64_t": "UInt64",
    "void": "Cvoid",
}

PREAMBLE = """\
# Written from knell.h by `./dev generate`. The module defines `libknell` and `libknell_io`.

"A mutable C struct. `ccall` takes one as it is where it wants a pointer."
abstract type CStruct end

Base.unsafe_convert(::Type{Ptr{T}}, value::T) where {T<:CStruct} =
    Ptr{T}(pointer_from_objref(value))
"""


def type_of(variable: Variable, header: Header) -> str:
    if variable.base in header.callbacks:
        return "Ptr{Cvoid}"
    name, stars = TYPES.get(variable.base, variable.base), variable.stars
    if variable.base == "char" and variable.is_const:
        name, stars = "Cstring", stars - 1
    name = "Ptr{" * stars + name + "}" * stars
    return f"NTuple{{{variable.extent},{name}}}" if variable.extent else name


def struct_lines(name: str, header: Header) -> Iterator[str]:
    # Only an immutable struct lies inline in a Vector, as C needs.
    is_element = header.has_arrays_of(name)
    yield f"struct {name}" if is_element else f"mutable struct {name} <: CStruct"
    for member in header.structs[name]:
        yield f"    {member.name}::{type_of(member, header)}"
    if not is_element:
        yield f"    {name}() = new()"
    yield "end\n"


def function_lines(function: Function, header: Header) -> Iterator[str]:
    library = "libknell_io" if function.in_io_library else "libknell"
    yield f"{function.name}({', '.join(one.name for one in function.parameters)}) ="
    yield f"    @ccall {library}.{function.name}("
    for parameter in function.parameters:
        yield f"        {parameter.name}::{type_of(parameter, header)},"
    yield f"    )::{TYPES[function.result]}\n"


def lines(header: Header) -> Iterator[str]:
    yield PREAMBLE
    yield from (f"const {name} = {value}" for name, value in header.constants.items())
    yield ""
    yield from (f"struct {name} end" for name in header.handles)
    yield ""
    for name in header.structs:
        yield from struct_lines(name, header)
    for function in header.functions:
        yield from function_lines(function, header)
