"""A sample of each stored format, in stored_samples.tar.xz, with the inputs that made them.

When a format changes, `python tests/cli/stored_samples.py` adds whatever the archive lacks, such as
checkpoints in the new format. It replaces nothing, since old files must go on opening.
"""

import ctypes
import struct
import tarfile
import tempfile
from pathlib import Path

import numpy as np
from libknell import call, make
from support import knell

ARCHIVE = Path(__file__).with_suffix(".tar.xz")
ANNEALING, POSTERIOR, FINISHED = 1, 2, 3

# Every size is stated, so that no sample depends on a default.
SAMPLER = "\n[sampler]\nparticles = 64\neffective_draws = 100\nmax_likelihood_calls = 3000000\n"
SEGMENT = {"duration": 0.03125, "sample_rate": 8192, "maximum_frequency": 4000, "detectors": "H1"}
TRAINING = {
    "rounds": 3,
    "batch_size": 128,
    "learning_rate": 0.01,
    "embedding_width": 8,
    "embedding_blocks": 1,
    "width": 8,
    "blocks": 1,
}

# For each kind of fit, its case and the phase in which it is stopped.
FITS = {
    "remnant": ("remnant/case.toml", ANNEALING),
    "remnant-flow": ("remnant/flow.toml", ANNEALING),
    "remnant-subsets": ("remnant/subsets.toml", ANNEALING),
    "remnant-inspiral": ("remnant/inspiral.toml", ANNEALING),
    "merger": ("merger/case.toml", POSTERIOR),
    "merger-flow": ("merger/flow.toml", POSTERIOR),
    "merger-flow-only": ("merger/flow-only.toml", POSTERIOR),
}


def as_options(table):
    return [word for key, value in table.items() for word in ("--" + key.replace("_", "-"), value)]


def words(layout, *values):
    """A struct of knell.h, all of whose members have eight bytes."""
    return ctypes.create_string_buffer(struct.pack(layout, *values))


def phase_of(sampler):
    progress = (ctypes.c_int64 * 5)()
    call("knell_sampler_get_progress", sampler, progress)
    return progress[0]


def gaussian_sampler():
    """For a unit Gaussian, not normalised, in a square of side 10."""
    priors = words("q4dq4d", *(0, -5, 5, 0, 1) * 2)
    options = words("7q", 56, 1, 0, 64, 100, 3000000, 0)
    return make("knell_sampler_create", priors, 2, options, None, 0, None)


def sample_gaussian(sampler, last_phase):
    points, count = np.empty((64, 2)), ctypes.c_int64()
    while phase_of(sampler) < last_phase:
        call("knell_sampler_ask", sampler, points, count)
        call("knell_sampler_tell", sampler, -0.5 * (points[: count.value] ** 2).sum(axis=1))


def training_options(**changes):
    return words("5qd4q", 80, 1, 0, *(TRAINING | changes).values())


def pairs_trainer(folder):
    """For a parameter from N(0, 1), seen with noise of 0.5."""
    causes, effects = np.loadtxt(folder / "pairs.txt", unpack=True).copy()
    options = training_options(rounds=12)
    return make("knell_trainer_create", causes, effects, len(causes), options, None)


def write_remnant(folder):
    source = "--snr", 20, "--oscillators", "peak,spiral"
    knell("simulate", "--out", folder, *source, *as_options(SEGMENT))
    case = (folder / "case.toml").read_text() + SAMPLER
    (folder / "case.toml").write_text(case)
    (folder / "subsets.toml").write_text(case + "fit_subsets = true\n")
    one = case.replace('["peak", "spiral"]', '["peak"]')
    (folder / "flow.toml").write_text(one + 'method = "flow"\n')
    lines = [line for line in one.splitlines() if not line.startswith(("chirp", "mass", "lambda"))]
    uncertain = '[source]\ninspiral_posterior = "inspiral.txt"\ngeocent_time_error = 1e-4'
    (folder / "inspiral.toml").write_text("\n".join(lines).replace("[source]", uncertain))
    draws = np.random.default_rng(1).normal((1.175, 800), (0.002, 60), (100, 2))
    header = "chirp_mass_source lambda_tilde"
    np.savetxt(folder / "inspiral.txt", draws, "%.4g", header=header, comments="")


def write_merger(folder):
    """The data keep three digits, whose rounding is below the noise."""
    knell("simulate", "--model", "mbhb", "--out", folder, "--maximum-frequency", 0.027)
    lines = (folder / "data.txt").read_text().splitlines()
    header = "\n".join(line for line in lines if not line[0].isdigit())
    rows = np.loadtxt([line for line in lines if line[0].isdigit()])
    np.savetxt(folder / "data.txt", rows, ["%.9g"] + ["%.3g"] * 4, header=header, comments="")
    case = (folder / "case.toml").read_text() + SAMPLER
    (folder / "case.toml").write_text(case)
    for method in "flow", "flow-only":
        (folder / f"{method}.toml").write_text(case + f'method = "{method}"\n')


def write_inputs(folder):
    write_remnant(folder / "remnant")
    write_merger(folder / "merger")
    causes, noise = np.random.default_rng(1).normal(size=(2, 1000))
    np.savetxt(folder / "pairs.txt", np.column_stack([causes, causes + 0.5 * noise]), "%.2f")
    segment = "".join(f"{key} = {value!r}\n" for key, value in SEGMENT.items())
    study = f'[simulation]\n{segment}snr = 15\nnoise_draws = 3\n[source]\noscillators = "peak"\n'
    (folder / "study.toml").write_text(study + SAMPLER)


def write_outputs(folder, out):
    out.mkdir()
    remnant, merger = folder / "remnant", folder / "merger/case.toml"
    fitting = "fit", "--draws", 10, "--out"
    for name in "remnant.json", "remnant.dat":
        knell(*fitting, out / name, remnant / "flow.toml", "--signal", remnant / "signal.txt")
    knell(*fitting, out / "merger.hdf5", merger)
    knell("campaign", folder / "study.toml", "--out", out / "campaign", "--threads", 1)
    options = as_options(TRAINING | {"rounds": 20})
    knell("train", merger, "--out", out / "merger.safetensors", *options)
    trainer = pairs_trainer(folder)
    for _ in range(12):
        call("knell_trainer_step", trainer)
    call("knell_flow_write", make("knell_trainer_create_flow", trainer), out / "pairs.safetensors")


def write_checkpoints(folder, out):
    for name, (path, phase) in FITS.items():
        case = make("knell_case_read", folder / path)
        sampler = make("knell_case_create_sampler", case, None, None)
        while phase_of(sampler) < phase:
            call("knell_sampler_step", sampler)
        call("knell_checkpoint_write", sampler, out / name)
    sampler = gaussian_sampler()
    sample_gaussian(sampler, POSTERIOR)
    call("knell_checkpoint_write", sampler, out / "gaussian")

    case = make("knell_case_read", folder / "merger/case.toml")
    merger = make("knell_case_create_trainer", case, training_options(), None)
    for name, trainer in ("training-merger", merger), ("training-pairs", pairs_trainer(folder)):
        call("knell_trainer_step", trainer)
        call("knell_trainer_write", trainer, out / name)


def unpack(folder):
    with tarfile.open(ARCHIVE) as archive:
        for member in archive:
            (folder / member.name).parent.mkdir(parents=True, exist_ok=True)
            (folder / member.name).write_bytes(archive.extractfile(member).read())


def pack(folder):
    """Files of one name stand together, so that what they share is stored once."""
    paths = sorted((path.name, path) for path in folder.rglob("*") if path.is_file())
    with tarfile.open(ARCHIVE, "w:xz", preset=9) as archive:
        for _, path in paths:
            member = tarfile.TarInfo(str(path.relative_to(folder)))
            member.size = path.stat().st_size
            with path.open("rb") as file:
                archive.addfile(member, file)


def format_of(checkpoint):
    return struct.unpack_from("q", checkpoint.read_bytes(), 8)[0]


def add_what_is_missing(folder, fresh):
    unpack(folder) if ARCHIVE.exists() else write_inputs(folder)
    if not (folder / "outputs-1").exists():
        write_outputs(folder, folder / "outputs-1")
    write_checkpoints(folder, fresh)
    for path in fresh.iterdir():
        kept = folder / f"checkpoints-{format_of(path)}" / path.name
        kept.parent.mkdir(exist_ok=True)
        if not kept.exists():
            kept.write_bytes(path.read_bytes())
    pack(folder)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as kept, tempfile.TemporaryDirectory() as fresh:
        add_what_is_missing(Path(kept), Path(fresh))
