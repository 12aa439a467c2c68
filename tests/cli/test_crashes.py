"""Runs that are killed, or meet a full disk, lose nothing. disk_faults.c picks the moment."""

import fcntl
import os
import random
import re
import shutil
import signal
import subprocess
import time
from dataclasses import dataclass

import h5py
import pytest
import stored_samples as samples
from support import BUILD, KNELL, knell, without_timing

SEGMENT = " ".join(map(str, samples.as_options(samples.SEGMENT)))
NETWORK = " ".join(map(str, samples.as_options(samples.TRAINING | {"rounds": 2})))
REMNANT = f"simulate --snr 20 --oscillators peak {SEGMENT}"
MERGER = "simulate --model mbhb --duration 14400 --minimum-frequency 1e-3"
SAVING = "--threads 1 --checkpoint state --checkpoint-interval"
STUDY = """
[simulation]
snr = 15
noise_draws = 3
duration = 0.03125
detectors = "H1"
[source]
oscillators = "peak"
"""


@dataclass(frozen=True)
class Job:
    command: str
    earlier: tuple[str, ...] = ()
    """The commands that make its earlier output."""
    status: int = 0


def fit(case, out, options, status=0):
    command = f"fit ../{case} --out {out}"
    return Job(f"{command} {SAVING} {options}", (f"{command} --threads 1 --seed 2",), status)


JOBS = {
    "remnant-json": fit("remnant/case.toml", "r.json", "60"),
    "remnant-dat": fit("remnant/case.toml", "r.dat", "0"),
    "unconverged": fit("remnant/hopeless.toml", "r.h5", "60", status=1),
    "merger-hdf5": fit("merger/case.toml", "r.hdf5", "0"),
    "campaign": Job(
        "campaign ../study.toml --out results --threads 1",
        tuple(
            f"campaign ../study.toml --out results {end}" for end in ("--shard 1/3", "--collect")
        ),
    ),
    "train": Job(
        f"train --out w.safetensors {NETWORK} --threads 1 --checkpoint-interval 0",
        (f"train --out w.safetensors {NETWORK} --threads 1 --seed 2",),
    ),
    "simulate-remnant": Job(
        f"{REMNANT} --out event --force", (f"{REMNANT} -o event --seed 2 --psi 1",)
    ),
    "simulate-merger": Job(f"{MERGER} --out event --force", (f"{MERGER} -o event --draw",)),
}


def content(path):
    """Without its timings."""
    if path.suffix in (".h5", ".hdf5"):
        with h5py.File(path) as file:
            return path.read_bytes().replace(file["sampling_time"][()].tobytes(), b"")
    if path.suffix == ".csv":
        return re.sub(rb"(,[\d.]+){2}\n", b"\n", path.read_bytes())
    return b"" if path.suffix == ".journal" else without_timing(path)


def snapshot(folder):
    return {
        str(path.relative_to(folder)): content(path) if path.is_file() else None
        for path in folder.rglob("*")
        if ".knell-" not in str(path)
    }


def litter(folder):
    return [path for path in folder.rglob(".knell-*") if ".knell-" not in str(path.parent)]


def start(command, folder, timeout=None, **faults):
    environment = os.environ | {name: str(number) for name, number in faults.items()}
    environment["LD_PRELOAD"] = str(BUILD / "tests/cli/libdisk_faults.so")
    options = {"cwd": folder, "env": environment, "capture_output": True, "text": True}
    try:
        return subprocess.run([KNELL, *command.split()], timeout=timeout, **options)
    except subprocess.TimeoutExpired:
        return subprocess.CompletedProcess(command, -signal.SIGKILL)


class Bench:
    """A job's folder as it is before a run, and what an unbroken run makes of it."""

    def __init__(self, root, name):
        self.job, self.earlier, self.folder = JOBS[name], root / name, root / f"{name}-run"
        self.earlier.mkdir()
        for command in self.job.earlier:
            start(command, self.earlier)
        if (event := self.earlier / "event").exists():
            (event / "notes.txt").write_text("The user's own.")
        self.before = snapshot(self.earlier)
        self.reset()
        began = time.monotonic()
        done = self.run()
        self.seconds = time.monotonic() - began
        assert done.returncode == self.job.status, done.stderr
        self.moments = range(1, 1 + int(done.stderr.split()[-1]))
        self.after = snapshot(self.folder)
        assert any(self.after[name] != old for name, old in self.before.items())

    def reset(self):
        shutil.rmtree(self.folder, ignore_errors=True)
        shutil.copytree(self.earlier, self.folder)

    def run(self, **faults):
        return start(self.job.command, self.folder, **faults)

    def check_whole(self):
        now = snapshot(self.folder)
        if "simulate" in self.job.command:
            assert now in (self.before, self.after)
        for name, old in self.before.items():
            assert now[name] in (old, self.after[name]), name
        # A temporary file is named after its target, and numbered if there are several.
        assert not [path for path in litter(self.folder) if re.search(r"-[1-9]\d?$", path.name)]

    def check_resumes(self):
        had_checkpoint = any(self.folder.glob("state")) or any(self.folder.glob("*.checkpoint"))
        done = self.run()
        assert done.returncode == self.job.status, done.stderr
        assert ("resuming" in done.stderr) == had_checkpoint
        assert snapshot(self.folder) == self.after
        assert litter(self.folder) == []


@pytest.fixture(scope="module")
def benches(tmp_path_factory):
    root = tmp_path_factory.mktemp("crashes")
    for name, command in ("remnant", REMNANT), ("merger", MERGER):
        knell(*command.split(), "--out", root / name)
        with (root / name / "case.toml").open("a") as case:
            case.write(samples.SAMPLER)
    hopeless = (root / "remnant/case.toml").read_text().replace("3000000", "3000")
    (root / "remnant/hopeless.toml").write_text(hopeless)
    (root / "study.toml").write_text(STUDY + samples.SAMPLER)
    return {name: Bench(root, name) for name in JOBS}


def test_a_hundred_kills_at_random_moments_lose_nothing(benches):
    """Each run is killed up to four times over before it may finish."""
    chance = random.Random(1)
    kills = dict.fromkeys(benches, 0)
    while sum(kills.values()) < 100:
        name = min(kills, key=kills.get)
        bench = benches[name]
        bench.reset()
        for _ in range(4):
            # A random time seldom falls within a write, so most kills are aimed at one.
            at_a_call = {"KILL_AT": chance.choice(bench.moments)}
            at_a_time = {"timeout": chance.uniform(0, bench.seconds)}
            fault = at_a_call if chance.random() < 0.7 else at_a_time
            status = bench.run(**fault).returncode
            print(name, fault, status)
            bench.check_whole()
            if status != -signal.SIGKILL:
                assert status == bench.job.status
                break
            kills[name] += 1
        bench.check_resumes()


@pytest.mark.parametrize("name", ["remnant-json", "simulate-remnant"])
def test_a_kill_at_any_one_call_loses_nothing(benches, name):
    bench = benches[name]
    for moment in bench.moments:
        bench.reset()
        assert bench.run(KILL_AT=moment).returncode == -signal.SIGKILL
        bench.check_whole()
        bench.check_resumes()


@pytest.mark.parametrize("name", JOBS)
def test_a_full_disk_is_named_and_loses_nothing(benches, name):
    """The disk fills later and later, and each run goes on from what the last one left."""
    bench = benches[name]
    bench.reset()
    failures = 0
    for moment in bench.moments[:: 1 + len(bench.moments) // 30]:
        done = bench.run(FULL_AT=moment)
        assert litter(bench.folder) == []
        bench.check_whole()
        if "No space left on device" not in done.stderr:
            assert (done.returncode, snapshot(bench.folder)) == (bench.job.status, bench.after)
            break
        assert done.returncode == 1
        [path] = re.findall(r"error: (\S+): cannot", done.stderr)
        names = {os.path.basename(name) for name in bench.after} | {"w.safetensors.checkpoint"}
        assert os.path.basename(path) in names | {"r.h5"}
        assert bench.before.items() <= snapshot(bench.folder).items()
        failures += 1
    assert failures >= 4
    bench.check_resumes()


def test_a_killed_simulation_leaves_a_new_folder_free_or_whole(tmp_path):
    command = f"{REMNANT} --out event"
    calls = int(start(command, tmp_path).stderr.split()[-1])
    whole = snapshot(tmp_path)
    for moment in range(1, calls + 1):
        (folder := tmp_path / str(moment)).mkdir()
        assert start(command, folder, KILL_AT=moment).returncode == -signal.SIGKILL
        if snapshot(folder) != whole:
            assert start(command, folder).returncode == 0
            assert (snapshot(folder), litter(folder)) == (whole, [])


def test_forcing_keeps_the_folder_itself_with_its_links_and_subfolders(tmp_path):
    event = tmp_path / "event"
    knell(*REMNANT.split(), "--out", event)
    (event / "case.toml").rename(tmp_path / "case.toml")
    (event / "case.toml").symlink_to("../case.toml")
    inode = event.stat().st_ino
    for psi in 1, 2:
        knell(*REMNANT.split(), "--out", event, "--force", "--psi", psi)
        assert f"psi = {psi}" in (tmp_path / "case.toml").read_text()
        assert (event / "case.toml").is_symlink()
        assert (event.stat().st_ino, litter(tmp_path)) == (inode, [])
        (event / f"figures-{psi}").mkdir()
    assert (event / "figures-1").is_dir()


def test_a_users_hidden_file_is_not_taken_for_litter(tmp_path):
    (tmp_path / ".knell-notes").write_text("mine")
    assert "not empty" in knell(*REMNANT.split(), "--out", tmp_path, status=2).stderr


def test_another_writers_temporary_file_is_left_alone(benches):
    bench = benches["remnant-json"]
    bench.reset()
    bench.run(KILL_AT=bench.moments[-1])
    [temporary] = litter(bench.folder)
    with temporary.open("rb") as held:
        fcntl.flock(held, fcntl.LOCK_EX)
        assert bench.run().returncode == 0
        assert temporary.read_bytes() == held.read() != b""
    bench.check_resumes()


def test_a_full_disk_behind_standard_output_is_not_silent(benches):
    bench = benches["remnant-dat"]
    commands = [benches[name].job.command for name in JOBS if name != "unconverged"]
    bench.reset()
    for command in "--help", "--version", "loglike ../remnant/case.toml r.dat", *commands:
        with open("/dev/full", "w") as full:
            arguments = [KNELL, *command.replace(SAVING, "--checkpoint-interval").split()]
            done = subprocess.run(arguments, cwd=bench.folder, stdout=full, stderr=subprocess.PIPE)
        assert done.returncode == 1, command
        assert b"cannot write to standard output: No space left" in done.stderr
