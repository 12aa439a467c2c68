"""Describes knell.h's ABI for abidiff. As a program, it records the description as the baseline.

abidiff reads debug information, which a release build lacks. So it is given a library of empty
functions, compiled from the header. Another test holds the real exports to the same header.
"""

import re
import subprocess
import tempfile
from pathlib import Path

from header import parse

HERE = Path(__file__).resolve().parent
HEADER = HERE.parents[2] / "capi/include/knell.h"
BASELINE = HERE / "knell.abi"


def stand_in_source(header: str) -> str:
    declarations = re.findall(r"^((?:knell_status|void) knell_\w+\([^;]*\));", header, re.MULTILINE)
    # The constants are in no function's type, so one more function takes them all.
    constants = ", ".join(
        f"VALUE_OF_{name} = {name}"
        for name, value in parse(header).constants.items()
        if name != "KNELL_VERSION" and "." not in value
    )
    declarations.append("void knell_constants(enum knell_constant constant)")
    definitions = "".join(f"{one} {{}}\n" for one in declarations)
    return f"{header}\nenum knell_constant {{{constants}}};\n{definitions}"


def describe(header: str, folder: Path) -> Path:
    (folder / "knell.c").write_text(stand_in_source(header))
    compiler = ["gcc", "-g", "-shared", "-fPIC", "knell.c", "-o", "knell.so"]
    omissions = ["--no-architecture", "--no-comp-dir-path", "--no-corpus-path", "--no-show-locs"]
    writer = ["abidw", *omissions, "--type-id-style", "hash", "--out-file", "knell.abi", "knell.so"]
    for command in (compiler, writer):
        subprocess.run(command, cwd=folder, check=True)
    return folder / "knell.abi"


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        describe(HEADER.read_text(), Path(scratch))
        BASELINE.write_bytes((Path(scratch) / "knell.abi").read_bytes())
