"""compare_speed.py COMMAND...: times `COMMAND CASE.toml POINTS.txt` beside c/speed.c.

It works in the current folder, on the knell in KNELL_PREFIX. The two take turns, so that a change
in the machine's pace meets both, and the least of each time is kept.
"""

import sys
from pathlib import Path

from installed import COMMAND, ROOT, SIMULATIONS, build, pkg_config, run

ROUNDS = 2
BATCH_SIZE = 1024


def make_case(model):
    """The points are draws from its posterior."""
    folder = Path.cwd() / model
    run(COMMAND, "simulate", "--force", "--out", folder, *SIMULATIONS[model])
    run(COMMAND, "fit", folder / "case.toml", "--out", folder / "draws.dat")
    lines = (folder / "draws.dat").read_text().splitlines(keepends=True)
    (folder / "points.txt").write_text("".join(lines[: 1 + BATCH_SIZE]))
    return folder / "case.toml", folder / "points.txt"


def measure(*command):
    return {name: float(time) for name, time in map(str.split, run(*command).stdout.splitlines())}


def main(command):
    flags = ["-O2", *pkg_config("--cflags", "--libs", "knell-io")]
    baseline = build(Path.cwd(), [ROOT / "tests/bindings/c/speed.c"], flags)
    print(f"{'':32}{'C':>10}{'binding':>10}{'ratio':>8}")
    for model in SIMULATIONS:
        files = make_case(model)
        rounds = [(measure(baseline, *files), measure(*command, *files)) for _ in range(ROUNDS)]
        for name in rounds[0][0]:
            in_c, ours = (min(pair[side][name] for pair in rounds) for side in (0, 1))
            print(f"{model:12}{name:20}{in_c:10.3f}{ours:10.3f}{ours / in_c:8.3f}", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
