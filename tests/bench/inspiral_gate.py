"""Fits one remnant in one stretch of noise after inspirals of several SNRs, gated and not.

A cell has ln B, and the shift of f_peak from the row's first fit in its sigma. * marks a gate.
"""

import sys
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
from measure import fit, make_parser

sys.path.append(str(Path(__file__).parents[1] / "cli"))
import chirp
import real_strain as real

SECONDS = 64
DETECTORS = ("H1", "L1")


def fit_with(gate: str, build: Path, folder: Path) -> Any:
    lines = {name: f'strain = "{name}.hdf5"' for name in DETECTORS}
    real.write_case(folder, lines, extra=f'[data]\ngate = "{gate}"\n')
    return fit(build, folder / "case.toml", seed=1)[1]


def cell(result: Any, first: Any) -> str:
    if result is None or first is None:
        return "refused"
    ours, theirs = (np.array(one["posterior"]["content"]["f_peak"]) for one in (result, first))
    shift = (ours.mean() - theirs.mean()) / theirs.std()
    mark = "*" if "gate_time" in result["meta_data"]["knell"]["case"]["data"] else ""
    return f"{result['log_bayes_factor']:.1f} ({shift:+.2f}){mark}"


def main() -> None:
    parser = make_parser(__doc__)
    parser.add_argument("--seed", type=int, default=1, help="of the noise")
    parser.add_argument("--remnants", type=float, nargs="+", default=[0, 8, 20])
    parser.add_argument("--inspirals", type=float, nargs="+", default=[0, 8, 20, 70, 300, 1000])
    parser.add_argument("--gates", nargs="+", default=["off", "auto", "on"])
    arguments = parser.parse_args()
    rng = np.random.default_rng(arguments.seed)
    noise = {
        name: real.gaussian_noise(real.shot_psd, SECONDS, rng) + real.disturbances(SECONDS, rng)
        for name in DETECTORS
    }
    inspiral = chirp.with_unit_snr({name: chirp.inspiral(name, SECONDS) for name in DETECTORS})
    remnant = chirp.with_unit_snr({name: chirp.remnant(name, SECONDS) for name in DETECTORS})
    print("remnant", "gate", *arguments.inspirals, sep=" | ")
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        for remnant_snr in arguments.remnants:
            rows: dict[str, list[Any]] = {gate: [] for gate in arguments.gates}
            for snr in arguments.inspirals:
                for name in DETECTORS:
                    strain = noise[name] + snr * inspiral[name] + remnant_snr * remnant[name]
                    real.write_gwosc(folder / f"{name}.hdf5", strain, name)
                for gate, row in rows.items():
                    row.append(fit_with(gate, arguments.build, folder))
            for gate, row in rows.items():
                print(remnant_snr, gate, *(cell(one, row[0]) for one in row), sep=" | ", flush=True)


if __name__ == "__main__":
    main()
