"""Checks the evidence for subsets of oscillators against separate fits, and on injections.

Exits with status 1 if a subset is off by over 0.1 and four errors, or exceeds its upper limit.
"""

import math
import re
import shutil
import statistics
import sys
import tempfile
from pathlib import Path
from typing import Any

from measure import fit, knell, make_parser, shared_or_skip

OSCILLATORS = ("peak", "spiral", "2m0", "high")
CASES = ("bhblp-snr8", "bhblp-snr16", "bhblp-snr50", "sfho-snr50")
INJECTED_COUNTS = (0, 1, 2, 4)


def variant(case_file: Path, oscillators: Any, ending: str = "") -> Path:
    line = f"oscillators = {list(oscillators)}"
    path = case_file.with_name("variant.toml")
    path.write_text(re.sub("oscillators = .*", line, case_file.read_text()) + ending)
    return path


def evidence_of(result: Any) -> Any:
    return result["meta_data"]["knell"]["evidence"]


def check_case(build: Path, case_file: Path) -> bool:
    """Sets one fit's subsets beside fits of their own, which have another seed."""
    whole, result = fit(build, variant(case_file, OSCILLATORS), seed=1)
    passed, separate_seconds, offsets = True, 0.0, []
    for name, subset in list(evidence_of(result)["subsets"].items())[1:-1]:
        done, own = fit(build, variant(case_file, name.split("+")), seed=2)
        separate_seconds += done.cpu_seconds
        if own is None:
            print(f"  {name:18} {done.complaint}")
            continue
        value, error = own["log_bayes_factor"], own["log_evidence_err"]
        if subset["basis"] == "draws":
            offset = subset["log_bayes_factor"] - value
            error = math.hypot(error, subset["log_bayes_factor_error"])
            offsets.append(offset / error)
            passed &= abs(offset) < 0.1 + 4 * error
            print(f"  {name:18} {value:8.2f}, from the draws {offset:+.3f} +- {error:.3f}")
        else:
            passed &= value < subset["log_bayes_factor_limit"]
            print(f"  {name:18} {value:8.2f}, limit {subset['log_bayes_factor_limit']:.2f}")
    print(
        f"{case_file.parent.name}: {len(offsets)} of 14 from the draws, off by at most "
        f"{max(map(abs, offsets), default=0):.1f} errors. CPU s: {whole.cpu_seconds:.1f} for the "
        f"fit and {separate_seconds:.1f} for the 14",
        flush=True,
    )
    return passed


def show_injections(build: Path, folder: Path, count: int, snr: float, seeds: int) -> None:
    """Fits all four oscillators to the first few of them."""
    found = []
    for seed in range(1, seeds + 1):
        options = ("--oscillators", ",".join(OSCILLATORS[: count or 1]), "--snr", snr * (count > 0))
        knell(build, "simulate", "--out", folder, "--force", "--seed", seed, *options).checked()
        found.append(evidence_of(fit(build, variant(folder / "case.toml", OSCILLATORS), seed)[1]))

    def medians(table: str, keys: Any, column: str) -> str:
        values = (statistics.median(each[table][key][column] for each in found) for key in keys)
        return " ".join(f"{value:.2f}" for value in values)

    shares = [[row["detectable_probability"] for row in each["counts"]] for each in found]
    right = sum(row[count] == max(row) for row in shares)
    print(f"{count} injected: the likeliest detectable count is right in {right} of {seeds}")
    for column in "probability", "detectable_probability":
        print(
            f"  median {column}: of counts {medians('counts', range(5), column)}, "
            f"of oscillators {medians('oscillators', OSCILLATORS, column)}",
            flush=True,
        )


def main() -> None:
    parser = make_parser(__doc__)
    parser.add_argument("--cases", nargs="*", default=CASES, help="reference cases")
    parser.add_argument("--seeds", type=int, default=10, help="injections of each count")
    parser.add_argument("--snr", type=float, default=30, help="of the injections")
    arguments = parser.parse_args()
    passed = True
    with tempfile.TemporaryDirectory() as name:
        for case in arguments.cases:
            source = shared_or_skip() / "postmerger/cases" / case
            folder = shutil.copytree(source, Path(name) / case, copy_function=shutil.copyfile)
            folder.chmod(0o700)
            passed &= check_case(arguments.build, folder / "case.toml")
        for count in INJECTED_COUNTS if arguments.seeds > 0 else ():
            folder = Path(name) / "injection"
            show_injections(arguments.build, folder, count, arguments.snr, arguments.seeds)
    sys.exit(0 if passed else 1)


if __name__ == "__main__":
    main()
