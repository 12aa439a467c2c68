"""Times a campaign on two MPI ranks against one, and weighs it over ten times as many fits.

It needs two idle cores, and takes about a minute. Exits with status 1 if two ranks are less than
1.8 times as fast, or if the memory grows by more than a tenth.
"""

import sys
import tempfile
from pathlib import Path

from measure import Run, make_parser, run

LEAST_SPEEDUP = 1.8
MOST_GROWTH = 1.1
TIMED_FITS = 40
WEIGHED_FITS = 12

BLACK_HOLES = 'model = "mbhb"\n[simulation]\nprior_draws = {}\n'
QUICK_POSTMERGERS = """[simulation]
noise_draws = {}
snr = 15
oscillators = "peak"
[sampler]
particles = 64
effective_draws = 100
"""


def run_campaign(build: Path, study: str, *launcher: object) -> Run:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "study.toml"
        path.write_text(study)
        command = (build / "bindings/cli/knell", "campaign", path, "--out", folder, "--threads", 1)
        return run(*launcher, *command).checked()


def main() -> None:
    build = make_parser(__doc__).parse_args().build
    mpirun = ("mpirun", "--allow-run-as-root", "--use-hwthread-cpus", "-n")
    one, two = (
        run_campaign(build, BLACK_HOLES.format(TIMED_FITS), *mpirun, ranks).wall_seconds
        for ranks in (1, 2)
    )
    print(
        f"{TIMED_FITS} black-hole fits: {one:.1f} s on one rank and {two:.1f} s on two, "
        f"which is {one / two:.2f} times as fast"
    )
    few, many = (
        run_campaign(build, QUICK_POSTMERGERS.format(count)).peak_megabytes
        for count in (WEIGHED_FITS, 10 * WEIGHED_FITS)
    )
    print(f"peak memory: {few:.1f} MB for {WEIGHED_FITS} fits, {many:.1f} MB for ten times as many")
    sys.exit(one / two < LEAST_SPEEDUP or many / few > MOST_GROWTH)


if __name__ == "__main__":
    main()
