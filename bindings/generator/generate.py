"""generate.py [--check]: writes the bindings' raw layers from knell.h, or checks them."""

import sys
from pathlib import Path

import fortran
import julia
from header import parse

ROOT = Path(__file__).resolve().parents[2]
OUTPUTS = {"bindings/fortran/knell_c.f90": fortran.lines, "bindings/julia/src/raw.jl": julia.lines}


def main(check: bool) -> None:
    header = parse((ROOT / "capi/include/knell.h").read_text())
    for name, lines in OUTPUTS.items():
        text = "\n".join(lines(header)).rstrip() + "\n"
        if not check:
            (ROOT / name).write_text(text)
        elif (ROOT / name).read_text() != text:
            sys.exit(f"{name} has drifted from knell.h. Run ./dev generate.")


if __name__ == "__main__":
    if sys.argv[1:] not in ([], ["--check"]):
        sys.exit(__doc__)
    main(check=len(sys.argv) > 1)
