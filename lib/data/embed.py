"""embed.py WEIGHTS OUTPUT: writes the C++ source that defines knell::data::taiji_flow."""

import sys
from pathlib import Path

BYTES_PER_LINE = 64


def main(weights: Path, output: Path) -> None:
    content = weights.read_bytes()
    # A compiler reads a string far faster than a list of numbers.
    lines = (
        '"' + "".join(f"\\{byte:o}" for byte in content[first : first + BYTES_PER_LINE]) + '"\n'
        for first in range(0, len(content), BYTES_PER_LINE)
    )
    output.write_text(
        '#include "lib/data/trained_flow.hpp"\n\n'
        f'static const char kBytes[] = ""\n{"".join(lines)};\n\n'
        "std::string_view knell::data::taiji_flow() { return {kBytes, sizeof(kBytes) - 1}; }\n"
    )


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
