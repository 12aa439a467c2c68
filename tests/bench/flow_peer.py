"""Times the flow's training beside PyTorch's, and its fits of the reference cases."""

import json
import sys
import tempfile
from pathlib import Path

import numpy as np
from measure import knell, make_parser, run, run_script, shared_or_skip

CASES = ("table4", "light", "faint", "loud")
WIDTH_NAMES = (
    "chirp_mass mass_ratio chi_1 chi_2 coalescence_time luminosity_distance theta_jn "
    "ecliptic_latitude ecliptic_longitude"
)


def compare_training(build: Path) -> None:
    for threads in (1, 2):
        rate = float(run(build / "tests/bench/flow_throughput", threads).checked().output)
        peer = run_script(Path(__file__).with_name("flow_torch.py"), threads)
        print(
            f"training on {threads} threads, examples a second: knell {rate:.0f}, "
            f"PyTorch {peer:.0f}, ratio {rate / peer:.2f}",
            flush=True,
        )


def width(draws: np.ndarray) -> float:
    low, high = np.quantile(draws, [0.05, 0.95])
    return float(high - low)


def compare_widths(case: Path, result: Path) -> None:
    """Of 90% intervals on the source's side of the plane, since the gap would swamp them."""
    exact = np.genfromtxt(case / "posterior.txt", names=True)
    drawn = json.loads(result.read_text())["posterior"]["content"]
    exact_side = exact["theta_jn"] < np.pi / 2
    drawn_side = np.array(drawn["theta_jn"]) < np.pi / 2
    for name in WIDTH_NAMES.split():
        ratio = width(np.array(drawn[name])[drawn_side]) / width(exact[name][exact_side])
        print(f"  {name:20} is {ratio:.2f} times as wide as the exact posterior")


def time_case(build: Path, shared: Path, name: str, result: Path) -> None:
    case = shared / "mbhb/cases" / name
    command = "fit", case / "case.toml", "--threads", 1, "--out", result, "--method"
    corrected = knell(build, *command, "flow").checked()
    verdict = run(sys.executable, shared / "tools/check_case.py", case, result).output.strip()
    alone = knell(build, *command, "flow-only").checked()
    print(
        f"{verdict} by flow in {corrected.cpu_seconds:.2f} CPU s; "
        f"flow-only takes {alone.cpu_seconds:.2f}"
    )
    if name == "table4":
        compare_widths(case, result)


def main() -> None:
    arguments = make_parser(__doc__, with_peer=True).parse_args()
    if not arguments.knell_only:
        compare_training(arguments.build)
    shared = shared_or_skip()
    with tempfile.TemporaryDirectory() as folder:
        for name in CASES:
            time_case(arguments.build, shared, name, Path(folder) / "result.json")


if __name__ == "__main__":
    main()
