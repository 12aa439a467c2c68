"""make_glue.py HEADER OUTPUT: has cffi write the C source of knell._capi from knell.h."""

import re
import sys
from pathlib import Path

import cffi


def declarations(header: str) -> str:
    """The header without comments, conditional blocks and includes, which cffi does not take."""
    text = re.sub(r"/\*.*?\*/", "", header, flags=re.DOTALL)
    text = re.sub(r"^#ifdef .*?^#endif", "", text, flags=re.DOTALL | re.MULTILINE)
    return re.sub(r"^#(?!define \w+ \d+ *$).*", "", text, flags=re.MULTILINE)


def main(header: Path, output: Path) -> None:
    builder = cffi.FFI()
    builder.cdef(declarations(header.read_text()))
    builder.set_source("knell._capi", "#include <knell.h>", compiler_verbose=False)
    builder.emit_c_code(str(output))


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
