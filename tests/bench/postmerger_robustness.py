"""Injects each reference waveform, and judges default fits of it against one long run.

The long run has four times the particles and effective draws, and a seed of its own.
Exits with status 1 if fewer than nine fits in ten pass on any waveform.
"""

import csv
import sys
import tempfile
from pathlib import Path
from typing import Any

from judge import Judge
from measure import fit, knell, make_parser, shared_or_skip

PRIORS = {"paper": 'preset = "paper"\ntruncate_sigma = 3', "default": 'preset = "default"'}
LONG_RUN_FACTOR = 4
LONG_RUN_SEED = 0
# What the reference cases check.
QUANTITIES = ("f_peak", "log10_amplitude_peak", "f_spiral", "spectral_peak", "log_likelihood")
# Neither run states its tidal deformability, so these are estimates.
CORE_RUNS = {
    "core_bam": ("core/bam/Rh_l2_m2_r00800.txt", 390),
    "core_thc": ("core/thc/Rh_l2_m2_r00400.txt", 550),
}


def list_waveforms(folder: Path) -> dict[str, list[object]]:
    """Each waveform's name, and its options for `knell simulate`."""
    waveforms: dict[str, list[object]] = {}
    for row in csv.DictReader((folder / "index.csv").read_text().splitlines()):
        name = f"{row['eos'].lower()}_{row['mass_1']}_{row['mass_2']}"
        waveforms[name] = [
            *("--waveform", folder / row["file"], "--lambda-tilde", row["lambda_tilde"]),
            *("--mass-1", row["mass_1"], "--mass-2", row["mass_2"], "--radius", row["radius_km"]),
        ]
    for name, (file, lambda_tilde) in CORE_RUNS.items():
        waveforms[name] = ["--waveform", folder / file, "--lambda-tilde", lambda_tilde]
    return waveforms


def make_reference(judge: Judge, case_file: Path) -> Any:
    """A long run's evidence and quantiles, as in a reference.json. None if it fails."""
    done, result = fit(judge.build, case_file, LONG_RUN_SEED)  # It tells the default settings.
    if result is not None:
        defaults = result["meta_data"]["knell"]["case"]["sampler"]
        keys = "particles", "effective_draws", "max_likelihood_calls"
        settings = "".join(f"{key} = {LONG_RUN_FACTOR * defaults[key]}\n" for key in keys)
        long_case = case_file.with_name("long.toml")
        long_case.write_text(f"{case_file.read_text()}\n[sampler]\n{settings}")
        done, result = fit(judge.build, long_case, LONG_RUN_SEED)
    if result is None:
        print(f"{case_file.parent.name}: no reference: {done.complaint}", flush=True)
        return None
    columns = {name: sorted(result["posterior"]["content"][name]) for name in QUANTITIES}
    return {
        "log_bayes_factor": result["log_bayes_factor"],
        "log_bayes_factor_error": result["log_evidence_err"],
        "quantiles": {
            name: [draws[int(level * len(draws))] for level in judge.levels]
            for name, draws in columns.items()
        },
    }


def main() -> None:
    parser = make_parser(__doc__)
    parser.add_argument("--seeds", type=int, default=3, help="fits of each waveform (default: 3)")
    parser.add_argument("--only", default="", help="only the waveforms with this in their name")
    parser.add_argument("--snr", type=float, default=50, help="of the network (default: 50)")
    parser.add_argument("--preset", choices=PRIORS, default="paper", help="paper is cut at 3 sigma")
    arguments = parser.parse_args()
    shared = shared_or_skip()
    judge = Judge(arguments.build, shared, arguments.seeds)

    passed = []
    waveforms = list_waveforms(shared / "postmerger/waveforms")
    for noise_seed, (name, source) in enumerate(waveforms.items(), 1):
        if arguments.only not in name:
            continue
        with tempfile.TemporaryDirectory() as scratch:
            case_file = Path(scratch) / name / "case.toml"
            options = "--snr", arguments.snr, "--seed", noise_seed, "--out", case_file.parent
            knell(arguments.build, "simulate", *source, *options).checked()
            with case_file.open("a") as file:
                file.write(f"\n[prior]\n{PRIORS[arguments.preset]}\n")
            reference = make_reference(judge, case_file)
            passed.append(reference is not None and judge.passes(name, case_file, reference))
    if not passed:
        parser.error(f"none has '{arguments.only}' in its name: {', '.join(waveforms)}")
    print(f"{sum(passed)} of {len(passed)} waveforms pass")
    sys.exit(not all(passed))


if __name__ == "__main__":
    main()
