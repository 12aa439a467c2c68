"""Fits one remnant in one stretch of noise after inspirals of several SNRs, gated and not."""

import argparse
import json
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "cli"))

import chirp
import real_strain as real
from support import KNELL

SECONDS = 64
DETECTORS = ("H1", "L1")


def fit(folder, gate):
    """ln B, the mean and scatter of f_peak, and whether it was gated. None if it is refused."""
    lines = {name: f'strain = "{name}.hdf5"' for name in DETECTORS}
    real.write_case(folder, lines, extra=f'[data]\ngate = "{gate}"\n')
    command = [KNELL, "fit", folder / "case.toml", "--out", folder / "r.json", "--threads", "1"]
    if subprocess.run(command, capture_output=True).returncode != 0:
        return None
    result = json.loads((folder / "r.json").read_text())
    f_peak = np.array(result["posterior"]["content"]["f_peak"])
    is_gated = "gate_time" in result["meta_data"]["knell"]["case"]["data"]
    return result["log_bayes_factor"], f_peak.mean(), f_peak.std(), is_gated


def cell(found, alone):
    if found is None:
        return "refused"
    shift = (found[1] - alone[1]) / alone[2]
    return f"{found[0]:.1f} ({shift:+.2f}){'*' if found[3] else ''}"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--remnants", type=float, nargs="+", default=[0, 8, 20])
    parser.add_argument("--inspirals", type=float, nargs="+", default=[0, 8, 20, 70, 300, 1000])
    parser.add_argument("--gates", nargs="+", default=["off", "auto"])
    arguments = parser.parse_args()
    rng = np.random.default_rng(arguments.seed)
    noise = {
        name: real.gaussian_noise(real.shot_psd, SECONDS, rng) + real.disturbances(SECONDS, rng)
        for name in DETECTORS
    }
    inspiral = chirp.with_unit_snr({name: chirp.inspiral(name, SECONDS) for name in DETECTORS})
    remnant = chirp.with_unit_snr({name: chirp.remnant(name, SECONDS) for name in DETECTORS})
    print("ln B (shift of f_peak from the row's first fit, in its sigma); * is gated")
    print("remnant", "gate", *arguments.inspirals, sep=" | ")
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        for remnant_snr in arguments.remnants:
            rows = {gate: [] for gate in arguments.gates}
            for snr in arguments.inspirals:
                for name in DETECTORS:
                    strain = noise[name] + snr * inspiral[name] + remnant_snr * remnant[name]
                    real.write_gwosc(folder / f"{name}.hdf5", strain, name)
                for gate, row in rows.items():
                    row.append(fit(folder, gate))
            for gate, row in rows.items():
                print(remnant_snr, gate, *(cell(one, row[0]) for one in row), sep=" | ", flush=True)


if __name__ == "__main__":
    main()
