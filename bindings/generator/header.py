"""Reads the declarations of knell.h, which keeps to a small part of C."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise

IO_MARKER = "The functions from here on are in libknell-io"
LENGTH_NAME = re.compile(r"(\w+_)?(length|count|dimension|capacity)")


@dataclass
class Variable:
    """A field of a struct, or a parameter."""

    name: str
    base: str  # The type, less `const` and stars.
    stars: int
    is_const: bool
    extent: str | None  # Of a field that is an array.
    is_array: bool = False  # Of a pointer parameter: whether a length goes with it.


@dataclass
class Function:
    name: str
    result: str
    parameters: list[Variable]
    in_io_library: bool = False


@dataclass
class Header:
    constants: dict[str, str] = field(default_factory=dict)
    handles: list[str] = field(default_factory=list)
    structs: dict[str, list[Variable]] = field(default_factory=dict)
    callbacks: dict[str, Function] = field(default_factory=dict)
    functions: list[Function] = field(default_factory=list)

    def has_arrays_of(self, struct: str) -> bool:
        parameters = (one for function in self.functions for one in function.parameters)
        return any(one.base == struct and one.is_array for one in parameters)


def parse_variables(declaration: str) -> Iterator[Variable]:
    """Such as `const double* points`, or `double minimum, maximum`."""
    match = re.fullmatch(r"(const )?(\w+)(\**) (.+)", declaration.strip())
    if not match:
        raise ValueError(f"knell.h: cannot read the declaration '{declaration}'")
    const, base, stars, declarators = match.groups()
    for declarator in declarators.split(", "):
        name, _, extent = declarator.removesuffix("]").partition("[")
        if not name.isidentifier():
            raise ValueError(f"knell.h: cannot read the declaration '{declaration}'")
        yield Variable(name, base, len(stars), bool(const), extent or None)


def parse_parameters(text: str) -> list[Variable]:
    parameters = [one for part in text.split(",") for one in parse_variables(part)]
    # An array is followed by its length, or by another array that shares that length.
    for this, following in reversed(list(pairwise(parameters))):
        is_length = following.stars == 0 and LENGTH_NAME.fullmatch(following.name) is not None
        shares_length = following.is_array and following.base == this.base
        this.is_array = this.stars == 1 and (is_length or shares_length)
    return parameters


def add_statement(header: Header, statement: str, in_io_library: bool) -> None:
    if statement == "typedef int32_t knell_status":
        return
    if match := re.fullmatch(r"enum \{(.*)\}", statement):
        for item in filter(str.strip, match[1].split(",")):
            name, value = item.split("=")
            header.constants[name.strip()] = value.strip()
    elif match := re.fullmatch(r"typedef struct (\w+) \1", statement):
        header.handles.append(match[1])
    elif match := re.fullmatch(r"typedef struct (\w+) \{(.*); \} \1", statement):
        fields = match[2].split(";")
        header.structs[match[1]] = [one for part in fields for one in parse_variables(part)]
    elif match := re.fullmatch(r"typedef (\w+) \(\*(\w+)\)\((.*)\)", statement):
        header.callbacks[match[2]] = Function(match[2], match[1], parse_parameters(match[3]))
    elif match := re.fullmatch(r"(\w+) (\w+)\((.*)\)", statement):
        parameters = parse_parameters(match[3])
        header.functions.append(Function(match[2], match[1], parameters, in_io_library))
    else:
        raise ValueError(f"knell.h: cannot read the statement '{statement}'")


def parse(source: str) -> Header:
    header = Header()
    split = source.rindex("/*", 0, source.index(IO_MARKER))
    for text, in_io_library in ((source[:split], False), (source[split:], True)):
        code = re.sub(r"/\*.*?\*/", " ", text, flags=re.DOTALL)
        code = re.sub(r"#ifdef __cplusplus.*?#endif", "", code, flags=re.DOTALL)
        header.constants.update(re.findall(r"^#define (\w+) +(\S+)", code, flags=re.MULTILINE))
        code = " ".join(re.sub(r"^#.*", "", code, flags=re.MULTILINE).split())
        for statement in re.findall(r"((?:\{.*?\}|[^;{])+);", code):
            add_statement(header, statement.strip(), in_io_library)
    return header
