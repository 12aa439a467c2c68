"""scaling_files.py KIND SIZE SEED FOLDER: writes input files as other programs save them."""

import json
import sys
from pathlib import Path

import h5py
import numpy as np
from long_strain_files import write_files as write_strain
from numpy.typing import NDArray

Columns = dict[str, NDArray[np.float64]]
DAY_S = 86400
TDI_STEP_S = 15


def write_text(path: Path, columns: Columns) -> None:
    table = np.column_stack(list(columns.values()))
    np.savetxt(path, table, "%.12g", header=" ".join(columns))


def write_records(path: Path, dataset: str, columns: Columns) -> None:
    with h5py.File(path, "w") as file:
        file[dataset] = np.rec.fromarrays(list(columns.values()), names=list(columns))  # type: ignore[call-overload]


def write_noise(folder: Path, rows: int, random: np.random.Generator) -> None:
    frequency = np.linspace(10, 8192, rows)
    psd = 2e-47 * (1 + (frequency / 450) ** 2) * random.uniform(0.9, 1.1, rows)
    write_text(folder / "psd.txt", {"frequency": frequency, "psd": psd})


def write_inspiral(folder: Path, draws: int, random: np.random.Generator) -> None:
    columns = {
        "chirp_mass": random.normal(1.187, 0.001, draws),
        "mass_ratio": random.uniform(0.7, 1, draws),
        "lambda_tilde": random.gamma(20, 35, draws),
        "luminosity_distance": random.normal(40, 3, draws),
    }
    write_text(folder / "inspiral.txt", columns)
    write_records(folder / "inspiral.hdf5", "posterior_samples", columns)
    content = {name: values.tolist() for name, values in columns.items()}
    document = {"posterior": {"__dataframe__": True, "content": content}}
    (folder / "inspiral.json").write_text(json.dumps(document))


def write_waveform(folder: Path, rows: int, random: np.random.Generator) -> None:
    time = np.linspace(-0.01, 0.03, rows)
    strain = np.exp(-np.abs(time) / 0.006 + 2j * np.pi * random.uniform(2500, 2900) * time)
    columns = {"time": time, "h_plus": strain.real, "h_cross": strain.imag}
    write_text(folder / "waveform.txt", columns)


def write_tdi(folder: Path, days: int, random: np.random.Generator) -> None:
    """It ends on day 200, so that a segment there is at the worst place in a text."""
    time = np.arange((200 - days) * DAY_S, 200.5 * DAY_S, TDI_STEP_S, dtype=float)
    columns = {"t": time} | {name: random.normal(0, 1e-21, len(time)) for name in "XYZ"}
    write_text(folder / "tdi.txt", columns)
    write_records(folder / "tdi.hdf5", "obs/tdi", columns)
    for name in ("tdi.txt", "tdi.hdf5"):
        (folder / f"{name}.toml").write_text(
            f'model = "mbhb"\n[source]\nreference_time = {200 * DAY_S}\n'
            f'[data]\ndetector = "taiji"\ntime_series = "{name}"\n'
        )


def write_catalogue(folder: Path, rows: int, random: np.random.Generator) -> None:
    columns = {
        "Amplitude": 10 ** random.uniform(-25, -23, rows),
        "Frequency": 1e-4 * random.uniform(1e-5, 1, rows) ** (-3 / 8),
        "FrequencyDerivative": random.uniform(0, 1e-18, rows),
        "EclipticLatitude": np.arcsin(random.uniform(-1, 1, rows)),
    }
    for angle in ("EclipticLongitude", "Inclination", "Polarization", "InitialPhase"):
        columns[angle] = random.uniform(0, np.pi, rows)
    write_text(folder / "catalogue.txt", columns)
    write_records(folder / "catalogue.hdf5", "sky/dgb/cat", columns)


WRITERS = {
    "strain": lambda folder, seconds, random: write_strain(folder, seconds, random.integers(2**32)),
    "noise": write_noise,
    "inspiral": write_inspiral,
    "waveform": write_waveform,
    "tdi": write_tdi,
    "catalogue": write_catalogue,
}

if __name__ == "__main__":
    kind, size, seed, folder = sys.argv[1:]
    Path(folder).mkdir()
    WRITERS[kind](Path(folder), int(size), np.random.default_rng(int(seed)))
