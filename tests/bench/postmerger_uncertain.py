"""Fits reference cases with an uncertain merger time or inspiral, under the default preset.

The inspiral's posterior is as wide as GW170817's, at each case's chirp mass.
"""

import random
import re
import statistics
import tempfile
from pathlib import Path

from measure import fit, make_parser, shared_or_skip

CASES = "bhblp-snr16", "sfho-snr50"
POSTERIOR = 'inspiral_posterior = "inspiral.dat"'
SOURCES = {
    "exact": "",
    "time 0.1 ms": "geocent_time_error = 1e-4",
    "time 10 ms": "geocent_time_error = 0.01",
    "inspiral": POSTERIOR,
    "both": f"geocent_time_error = 0.001\n{POSTERIOR}",
    "inspiral, peak alone": f'oscillators = ["peak"]\n{POSTERIOR}',
}


def write_case(reference: Path, source: str, folder: Path) -> Path:
    text = (reference / "case.toml").read_text().replace('strain = "', f'strain = "{reference}/')
    chirp_mass = float(re.findall(r"chirp_mass = (.*)", text)[0])
    draw = random.Random(1)
    rows = (f"{draw.gauss(chirp_mass, 1e-3)} {draw.gammavariate(2.4, 145)}\n" for _ in range(10**4))
    (folder / "inspiral.dat").write_text("chirp_mass lambda_tilde\n" + "".join(rows))
    keys = "preset|truncate_sigma|spectral_type|oscillators"
    text = re.sub(rf"({keys}{'|chirp_mass|lambda_tilde' * (POSTERIOR in source)}) = .*\n", "", text)
    (folder / "case.toml").write_text(text.replace("[source]", f"[source]\n{source}"))
    return folder / "case.toml"


def main() -> None:
    parser = make_parser(__doc__)
    parser.add_argument("--seeds", type=int, default=3, help="fits of each kind (default: 3)")
    arguments = parser.parse_args()
    cases = shared_or_skip().resolve() / "postmerger/cases"
    for case, (name, source) in ((case, item) for case in CASES for item in SOURCES.items()):
        with tempfile.TemporaryDirectory() as folder:
            case_file = write_case(cases / case, source, Path(folder))
            fits = [fit(arguments.build, case_file, 1 + seed) for seed in range(arguments.seeds)]
        seconds = statistics.mean(done.checked().cpu_seconds for done, _ in fits)
        evidences = " ".join(f"{result['log_bayes_factor']:.2f}" for _, result in fits)
        print(f"{case}, {name}: {seconds:.1f} CPU s, ln B {evidences}")
        quantiles = fits[0][1]["meta_data"]["knell"]["quantiles"]
        for column in sorted({"f_peak", "merger_time", "lambda_tilde"} & set(quantiles)):
            print(f"  {column}:", *(f"{value:.4g}" for value in quantiles[column]), flush=True)


if __name__ == "__main__":
    main()
