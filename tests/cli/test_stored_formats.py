"""What earlier versions wrote still opens, and what later ones may write is refused."""

import csv
import ctypes
import functools
import importlib
import json
import shutil
import struct
import tarfile
import tomllib

import bilby
import h5py
import numpy as np
import pytest
import stored_samples as samples
from libknell import attempt, call, make
from safetensors import safe_open
from safetensors.numpy import load_file, save_file
from support import ROOT, edit, knell, loglike, refusal

with tarfile.open(samples.ARCHIVE) as archive:
    CHECKPOINTS = [tuple(name.split("/")) for name in archive.getnames() if "checkpoints" in name]
PRESET = 'preset = "paper"'
NEWEST = max(folder for folder, _ in CHECKPOINTS)


def checkpoints_of(*names):
    return pytest.mark.parametrize(("version", "name"), [c for c in CHECKPOINTS if c[1] in names])


@pytest.fixture(scope="module")
def pristine(tmp_path_factory):
    samples.unpack(folder := tmp_path_factory.mktemp("stored"))
    return folder


@pytest.fixture
def stored(pristine, tmp_path):
    return shutil.copytree(pristine, tmp_path / "stored")


@pytest.fixture
def report(monkeypatch):
    """Imports a module of knell-report from the checkout."""
    monkeypatch.syspath_prepend(ROOT / "bindings/python/knell")
    return lambda name: importlib.import_module(f"report.{name}")


@functools.cache
def fitted(case, *options):
    out = case.with_suffix(".json")
    done = knell("fit", case, "--out", out, "--threads", 1, *options)
    assert ("resuming" in done.stderr) == ("--checkpoint" in options)
    return json.loads(out.read_text())


def truth_of(folder):
    return tomllib.loads((folder / "truth.toml").read_text())["parameters"]


def assert_has_the_truth(draws, folder):
    name, widest = ("f_peak", 60) if folder.name == "remnant" else ("chirp_mass", 5000)
    assert abs(np.mean(draws[name]) - truth_of(folder)[name]) < 4 * np.std(draws[name]) < 4 * widest


def test_the_newest_checkpoints_are_in_the_format_that_is_written_now(tmp_path):
    call("knell_checkpoint_write", samples.gaussian_sampler(), tmp_path / "new")
    assert f"checkpoints-{samples.format_of(tmp_path / 'new')}" == NEWEST, samples.__doc__
    kinds = {*samples.FITS, "gaussian", "training-merger", "training-pairs"}
    assert {name for folder, name in CHECKPOINTS if folder == NEWEST} == kinds


@checkpoints_of(*samples.FITS)
def test_a_fit_resumes_to_the_answer_of_a_fresh_one(pristine, stored, version, name):
    case = stored / samples.FITS[name][0]
    resumed = fitted(case, "--checkpoint", stored / version / name)
    fresh = fitted(pristine / samples.FITS[name][0])
    assert resumed["log_bayes_factor"] == pytest.approx(fresh["log_bayes_factor"], abs=0.5)
    ours, theirs = (result["posterior"]["content"] for result in (resumed, fresh))
    assert list(ours) == list(theirs)
    assert np.median(ours["log_likelihood"]) == pytest.approx(
        np.median(theirs["log_likelihood"]), abs=2
    )
    assert_has_the_truth(ours, case.parent)


@checkpoints_of("gaussian")
def test_a_callers_own_fit_resumes_to_its_evidence(stored, version, name):
    sampler = samples.gaussian_sampler()
    call("knell_checkpoint_read", sampler, stored / version / name, ctypes.c_int64())
    assert samples.phase_of(sampler) == samples.POSTERIOR
    samples.sample_gaussian(sampler, samples.FINISHED)
    summary = np.empty(10)
    call("knell_sampler_get_summary", sampler, summary.ctypes.data)
    assert summary[5] == pytest.approx(np.log(2 * np.pi / 100), abs=0.15)


def assert_is_the_pairs_posterior(flow):
    seen, draws = np.array([1.0]), np.empty(2000)
    call("knell_flow_draw", flow, seen, 1, draws, None)
    assert (draws.mean(), draws.std()) == pytest.approx((0.8, 0.2**0.5), abs=0.08)


@checkpoints_of("training-pairs")
def test_a_training_on_pairs_resumes_to_their_posterior(stored, version, name):
    trainer = samples.pairs_trainer(stored)
    call("knell_trainer_read", trainer, stored / version / name, ctypes.c_int64())
    for _ in range(11):
        call("knell_trainer_step", trainer)
    assert "has finished" in attempt("knell_trainer_step", trainer)[1]
    assert_is_the_pairs_posterior(make("knell_trainer_create_flow", trainer))


def train(stored, *options):
    paths = stored / "merger/case.toml", "--out", stored / "new.safetensors"
    return "train", *paths, "--threads", 1, *samples.as_options(samples.TRAINING), *options


@checkpoints_of("training-merger")
def test_a_black_hole_training_resumes_to_the_loss_of_a_fresh_one(stored, version, name):
    resumed, fresh = (
        knell(*train(stored, *more)) for more in [("--checkpoint", stored / version / name), ()]
    )
    assert "resuming" in resumed.stderr
    losses = [float(done.stdout.splitlines()[0].split()[-1]) for done in (resumed, fresh)]
    assert losses[0] == pytest.approx(losses[1], abs=0.5)


def test_weights_give_their_posteriors(stored):
    assert_is_the_pairs_posterior(make("knell_flow_read", stored / "outputs-1/pairs.safetensors"))
    case, weights = stored / "merger/flow-only.toml", stored / "outputs-1/merger.safetensors"
    assert_has_the_truth(fitted(case, "--weights", weights)["posterior"]["content"], case.parent)


@pytest.mark.parametrize(
    ("name", "figures"),
    [
        ("remnant.json", {"spectrum", "waveform", "detectors", "corner-oscillator", "sampler"}),
        ("merger.hdf5", {"sky", "corner", "corner-extrinsic", "sampler"}),
    ],
)
def test_a_result_opens_in_bilby_and_in_the_report(stored, report, name, figures):
    path = stored / "outputs-1" / name
    inputs = stored / path.stem
    result = bilby.core.result.read_in_result(str(path))
    assert_has_the_truth(result.posterior, inputs)
    read = report("fit").Fit(path, inputs / "truth.toml")
    assert set(read.draws) == set(result.posterior)
    assert all(np.array_equal(read.draws[key], result.posterior[key]) for key in read.draws)
    assert read.truth == {key: truth_of(inputs)[key] for key in result.search_parameter_keys}
    assert {plate.name for plate in report("fit_report").report_fit(read).plates} >= figures


def test_a_plain_result_gives_its_own_likelihoods_again(stored):
    path, remnant = stored / "outputs-1/remnant.dat", stored / "remnant"
    shutil.copy(remnant / "flow.toml", remnant / "case.toml")
    expected = np.genfromtxt(path, names=True)["log_likelihood"]
    assert loglike(remnant, path) == pytest.approx(expected, abs=1e-3)


def leaves(tree, path=""):
    members = tree.items() if isinstance(tree, dict) else enumerate(tree)
    for key, value in members:
        is_branch = isinstance(value, dict | list)
        yield from leaves(value, f"{path}/{key}") if is_branch else [(f"{path}/{key}", value)]


def read_campaign(folder):
    with (folder / "fits.csv").open(newline="") as table:
        rows = list(csv.DictReader(table))
    statistics = json.loads((folder / "statistics.json").read_text())
    del statistics["version"], statistics["format_version"]
    return rows, dict(leaves(statistics))


def test_a_journal_gives_its_table_and_statistics_again_and_resumes(stored, report):
    folder = stored / "outputs-1/campaign"
    old_rows, old_statistics = read_campaign(folder)
    shown = report("campaign_report").report_campaign(report("campaign").Campaign(folder))
    assert f"{old_statistics['/by_snr/0/log_bayes_factor/median']:.1f}" in shown.tables[-1].rows[0]
    command = "campaign", stored / "study.toml", "--out", folder, "--threads", 1
    (folder / "fits.csv").unlink()
    knell(*command, "--collect")
    rows, statistics = read_campaign(folder)
    assert all(old.items() <= new.items() for old, new in zip(old_rows, rows, strict=True))
    assert {key: statistics[key] for key in old_statistics} == pytest.approx(old_statistics)

    journal = folder / "all.journal"
    journal.write_text("".join(journal.read_text().splitlines(keepends=True)[:-1]))
    knell(*command)
    rows, _ = read_campaign(folder)
    assert old_rows[0].items() <= rows[0].items()
    assert [row["status"] for row in rows] == ["converged"] * 3


def scale_a_cell(path, row, factor):
    lines = path.read_text().splitlines()
    *rest, last = lines[row].split()
    lines[row] = " ".join([*rest, repr(float(last) * factor)])
    path.write_text("\n".join(lines))


@pytest.mark.parametrize(
    ("name", "data", "row"),
    [
        ("remnant", "H1.txt", 40),
        ("remnant-inspiral", "inspiral.txt", 40),
        ("merger", "data.txt", 1000),
    ],
)
def test_a_checkpoint_forgives_rounding_in_the_data_and_no_more(stored, name, data, row):
    case = stored / samples.FITS[name][0]

    def load():
        sampler = make("knell_case_create_sampler", make("knell_case_read", case), None, None)
        return attempt("knell_checkpoint_read", sampler, stored / NEWEST / name, ctypes.c_int64())

    scale_a_cell(case.with_name(data), row, 1 + 1e-13)
    assert load() == (0, "")
    scale_a_cell(case.with_name(data), row, 1 + 1e-4)
    assert "other data" in load()[1]


@pytest.mark.parametrize(
    ("name", "old", "new", "value", "words"),
    [
        ("remnant", "ra = 3.446", "ra = %r", 3.446, "other data"),
        ("remnant", "lambda_tilde = 800.0", "lambda_tilde = %r", 800, "other priors"),
        ("merger", "start_time = 2514240.0", "start_time = %r", 2514240, "other data"),
        ("training-merger", PRESET, "mass_ratio = { minimum = %r, maximum = 1 }", 0.1, "other"),
    ],
)
def test_a_checkpoint_forgives_rounding_in_the_set_up_and_no_more(
    stored, name, old, new, value, words
):
    case = stored / name.removeprefix("training-") / "case.toml"
    fitting = "fit", case, "--out", stored / "new.json", "--threads", 1
    command = *(train(stored) if "training" in name else fitting), "--checkpoint"
    changed, rounded = (new % (value * (1 + error)) for error in (1e-6, 1e-15))
    edit(case, old, changed)
    assert words in refusal(*command, stored / NEWEST / name)
    edit(case, changed, rounded)
    assert "resuming" in knell(*command, stored / NEWEST / name).stderr


def test_a_checkpoint_names_the_settings_that_would_resume_it(stored):
    case = stored / "merger/flow-only.toml"
    command = (
        "fit",
        case,
        "-o",
        stored / "a.json",
        "--checkpoint",
        stored / NEWEST / "merger-flow-only",
    )
    assert "its effective_draws is 100, not 200" in refusal(*command, "--draws", 200)
    assert "other data" in refusal(*command, "--weights", stored / "outputs-1/merger.safetensors")


def test_knell_refuses_newer_formats(stored):
    fitting = "fit", stored / "merger/flow-only.toml", "--out", stored / "new.json"
    for name, command in ("merger-flow-only", fitting), ("training-merger", train(stored)):
        with (stored / NEWEST / name).open("r+b") as checkpoint:
            checkpoint.write(b"KNELLCKP" + struct.pack("q", 99))
        message = refusal(*command, "--checkpoint", stored / NEWEST / name)
        assert f"{name}: the checkpoint has format 99" in message

    path = stored / "outputs-1/merger.safetensors"
    with safe_open(path, "numpy") as weights:
        newer = weights.metadata() | {"format_version": "99"}
    save_file(load_file(path), stored / "newer.safetensors", newer)
    message = refusal(*fitting, "--weights", stored / "newer.safetensors")
    assert "newer.safetensors: the weights have format 99" in message

    folder = stored / "outputs-1/campaign"
    edit(folder / "all.journal", "knell-journal 1 ", "knell-journal 99 ")
    assert "all.journal has format 99" in refusal("campaign", stored / "study.toml", "-o", folder)


def test_the_report_refuses_newer_formats(stored, report, capsys):
    def assert_refused(name, *arguments):
        assert report("command").main([str(word) for word in arguments]) == 2
        message = capsys.readouterr().err
        assert name in message
        assert "the newest that this knell reads, but it is 99" in message

    outputs, truth = stored / "outputs-1", stored / "remnant/truth.toml"
    edit(truth, "format_version = 1", "format_version = 99")
    assert_refused("truth.toml", outputs / "remnant.json", "--truth", truth)
    edit(outputs / "remnant.json", '"format_version":1', '"format_version":99')
    assert_refused("remnant.json", outputs / "remnant.json")
    with h5py.File(outputs / "merger.hdf5", "r+") as file:
        file["meta_data/knell/format_version"][()] = 99
    assert_refused("merger.hdf5", outputs / "merger.hdf5")
    edit(outputs / "campaign/statistics.json", '"format_version": 1', '"format_version": 99')
    assert_refused("statistics.json", outputs / "campaign")
