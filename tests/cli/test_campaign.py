"""knell campaign, on fits that take a few hundredths of a second."""

import csv
import json
import os
import resource
import shutil
import subprocess
import time
import tomllib

import numpy as np
import pytest
from scipy import stats
from support import KNELL, ROOT, append, edit, fit, knell, refusal, run

SEGMENT = 'duration = 0.03125\nsample_rate = 8192\nmaximum_frequency = 4000\ndetectors = "H1"\n'
SAMPLER = "[sampler]\nparticles = 64\neffective_draws = 100\n"
CASE = f"""[source]
oscillators = "peak"
[prior]
log10_amplitude_peak = {{ minimum = -21.2, maximum = -20 }}
log10_damping_time_peak = {{ minimum = -3, maximum = -2.3 }}
{SAMPLER}"""
FIT_COUNT = 18
DRAWS = f"prior_draws = {FIT_COUNT}"
GRID = 'index = "waves/index.csv"\nsnr = [12, 0]\nnoise_draws = 2'
EXAMPLES = ROOT / "examples/studies"
MPIRUN = ("mpirun", "--allow-run-as-root", "--oversubscribe", "--bind-to", "none", "-n")

needs_mpi = pytest.mark.skipif(
    not (shutil.which("mpirun") and KNELL.with_name("knell-mpi").exists()), reason="no MPI"
)


def write_study(folder, simulation, case=CASE, segment=SEGMENT):
    path = folder / "study.toml"
    path.write_text(f"[simulation]\n{segment}{simulation}\n{case}")
    return path


def write_waveform(path, frequency_hz):
    time_s = np.arange(400) / 16384
    strain = 1e-21 * np.exp(-time_s / 0.003 + 2j * np.pi * frequency_hz * time_s)
    path.parent.mkdir(exist_ok=True)
    np.savetxt(path, np.column_stack([time_s, strain.real, strain.imag]))


def campaign(study, out, *options, **keywords):
    return knell("campaign", study, "--out", out, "--threads", 1, *options, **keywords)


def rows_of(folder):
    with (folder / "fits.csv").open(newline="") as table:
        return list(csv.DictReader(table))


def column(rows, name):
    return np.array([float(row[name]) for row in rows])


def statistics_of(folder):
    return json.loads((folder / "statistics.json").read_text())


def untimed(folder):
    lines = (folder / "fits.csv").read_bytes().splitlines()
    assert lines[0].endswith(b",cpu_seconds,wall_seconds")
    return [line.rsplit(b",", 2)[0] for line in lines], (folder / "statistics.json").read_bytes()


def start(study, out):
    """A campaign that has recorded two fits, and goes on."""
    command = [KNELL, "campaign", study, "--out", out, "--threads", "2"]
    process = subprocess.Popen(command, stderr=subprocess.PIPE, text=True)
    journal = out / "all.journal"
    while not journal.exists() or journal.read_bytes().count(b"\n") < 3:
        assert process.poll() is None
        time.sleep(0.002)
    return process


@pytest.fixture(scope="module")
def reference(tmp_path_factory):
    """A study of prior draws, and the folder of its run on one thread."""
    folder = tmp_path_factory.mktemp("reference")
    study = write_study(folder, DRAWS)
    knell("campaign", study, "--threads", 1, cwd=folder)
    assert [row["status"] for row in rows_of(folder / "study-results")] == ["converged"] * FIT_COUNT
    return study, folder / "study-results"


@pytest.fixture
def grid(tmp_path):
    write_waveform(tmp_path / "waves/low.dat", 2600)
    write_waveform(tmp_path / "waves/high.dat", 2850)
    (tmp_path / "waves/index.csv").write_text(
        "file,eos,mass_1,mass_2,chirp_mass,lambda_tilde\n"
        "low.dat,DD2,1.35,1.35,1.1752,860\nhigh.dat,,,,1.18,600\n"
    )
    return write_study(tmp_path, GRID)


def test_threads_give_the_same_bytes(reference, tmp_path):
    knell("campaign", reference[0], "--out", tmp_path, "--threads", 3)
    assert untimed(tmp_path) == untimed(reference[1])


@needs_mpi
@pytest.mark.parametrize("ranks", [1, 3])
def test_ranks_give_the_same_bytes_and_run_each_fit_once(reference, tmp_path, ranks):
    done = run(*MPIRUN, ranks, KNELL, "campaign", reference[0], "--out", tmp_path, timeout=100)
    assert untimed(tmp_path) == untimed(reference[1])
    assert (tmp_path / "all.journal").read_bytes().count(b"\n") == 1 + FIT_COUNT
    assert done.stdout.count("The table is in") == 1


@needs_mpi
def test_ranks_refuse_copies_of_a_study_that_differ(tmp_path):
    ranks = []
    for seed in (1, 2):
        (tmp_path / str(seed)).mkdir()
        study = write_study(tmp_path / str(seed), f"{DRAWS}\nseed = {seed}")
        ranks.append([1, KNELL, "campaign", study, "--out", tmp_path / "out"])
    done = run(*MPIRUN, *ranks[0], ":", "-n", *ranks[1], status=2, timeout=100)
    assert "rank 1 has another study" in done.stderr


def test_copies_that_mpi_does_not_join_are_refused(reference, tmp_path):
    environment = os.environ | {"PMI_SIZE": "2"}
    assert "MPI" in campaign(reference[0], tmp_path / "out", env=environment, status=2).stderr
    assert not (tmp_path / "out").exists()
    assert "libmpi" not in run("ldd", KNELL).stdout


def test_the_last_job_of_the_slurm_example_writes_the_table(reference, tmp_path):
    script = EXAMPLES / "array.slurm"
    for job in (5, 0, 7, 1, 2, 6, 4, 3):
        assert not (tmp_path / "fits.csv").exists()
        variables = {"SLURM_ARRAY_TASK_ID": str(job), "SLURM_CPUS_PER_TASK": "1"}
        path = {"PATH": f"{KNELL.parent}:{os.environ['PATH']}"}
        run("bash", script, reference[0], tmp_path, env=os.environ | variables | path)
    assert untimed(tmp_path) == untimed(reference[1])


def test_shards_from_other_disks_are_collected_and_completed(reference, tmp_path):
    study, whole = reference
    out = tmp_path / "out"
    out.mkdir()
    for shard in (1, 3):
        campaign(study, tmp_path / str(shard), "--shard", f"{shard}/3")
        [journal] = (tmp_path / str(shard)).iterdir()
        shutil.copy(journal, out)
    assert "lack 6 fit" in campaign(study, out, "--collect", status=1).stderr
    assert [int(row["fit"]) for row in rows_of(out)] == [k for k in range(FIT_COUNT) if k % 3 != 2]
    assert statistics_of(out)["status_counts"]["missing"] == 6
    campaign(study, out)
    assert (out / "all.journal").read_bytes().count(b"\n") == 1 + 6
    assert untimed(out) == untimed(whole)


def test_a_killed_campaign_keeps_its_finished_fits(reference, tmp_path):
    with start(reference[0], tmp_path) as process:
        process.kill()
    kept = (tmp_path / "all.journal").read_bytes().rpartition(b"\n")[0]
    assert not (tmp_path / "fits.csv").exists()
    campaign(reference[0], tmp_path)
    journal = (tmp_path / "all.journal").read_bytes()
    assert journal.startswith(kept)
    assert journal.count(b"\n") == 1 + FIT_COUNT
    assert untimed(tmp_path) == untimed(reference[1])


@pytest.mark.parametrize(
    "damage",
    [
        lambda journal: journal[:-1],
        lambda journal: journal[:-700],
        lambda journal: journal[:-2500] + bytes(2500),
        lambda journal: journal.replace(b'"injected_snr":', b'"injected_snr":9', 1),
        lambda journal: journal[:10],
    ],
    ids=["line end", "torn", "zeros", "altered", "torn header"],
)
def test_a_damaged_record_is_run_again(reference, tmp_path, damage):
    (tmp_path / "all.journal").write_bytes(damage((reference[1] / "all.journal").read_bytes()))
    campaign(reference[0], tmp_path)
    assert untimed(tmp_path) == untimed(reference[1])


def test_a_full_disk_stops_the_campaign_until_there_is_room(reference, tmp_path):
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (16000, 16000))

    # Python ignores SIGXFSZ, so a write past the limit fails as on a full disk.
    done = campaign(reference[0], tmp_path, status=1, preexec_fn=limit, restore_signals=False)
    assert "all.journal: cannot write it" in done.stderr
    assert "% 0 of" not in campaign(reference[0], tmp_path).stderr
    assert untimed(tmp_path) == untimed(reference[1])


def test_a_change_is_refused_but_a_comment_or_a_move_is_not(grid, tmp_path):
    out = tmp_path / "out"
    campaign(grid, out, "--shard", "0/8")
    changes = [
        (grid, "particles = 64", "particles = 128"),
        (tmp_path / "waves/index.csv", "860", "861"),
        (tmp_path / "waves/high.dat", "e-22", "e-23"),
    ]
    for path, old, new in changes:
        original = path.read_bytes()
        edit(path, old, new)
        assert "has changed" in refusal("campaign", grid, "--out", out)
        path.write_bytes(original)
    edit(grid, "snr = [12, 0]", "# Two SNRs.\nsnr=[12,0]")
    moved = shutil.copy(grid, out / "moved.toml")
    assert "1 of 1 fits" in campaign(moved, out, "--shard", "0/8", "--inputs", tmp_path).stderr


def test_a_running_campaign_keeps_others_out_and_notices_a_changed_input(grid, tmp_path):
    edit(grid, "noise_draws = 2", "noise_draws = 500")
    with start(grid, tmp_path / "out") as process:
        try:
            assert "still writing" in refusal("campaign", grid, "--out", tmp_path / "out")
            (tmp_path / "waves/low.dat").write_text("half a file")
            assert process.wait(timeout=30) == 2
        finally:
            process.kill()
        assert "low.dat changed" in process.stderr.read()
    assert b"failed" not in (tmp_path / "out/all.journal").read_bytes()


def test_failed_and_unconverged_fits_are_recorded_and_left_out_of_the_statistics(tmp_path):
    case = CASE.replace("-21.2, maximum = -20", "-25, maximum = -12") + "max_likelihood_calls = 3e4"
    done = campaign(write_study(tmp_path, "prior_draws = 12", case), tmp_path)
    rows = rows_of(tmp_path)
    assert f"{sum(bool(row['message']) for row in rows)} fit(s) have a warning" in done.stdout
    statuses = [row["status"] for row in rows]
    assert set(statuses) == {"converged", "unconverged", "failed"}
    assert all(row["message"] for row in rows if row["status"] != "converged")
    assert any("too loud" in row["message"] for row in rows)
    statistics = statistics_of(tmp_path)
    assert statistics["status_counts"]["failed"] == statuses.count("failed")
    assert statistics["groups"][0]["used_count"] == statuses.count("converged")


def check_row(row, event, *options):
    """Against the same event, fitted by hand."""
    result = fit(event, "--seed", row["seed"], "--threads", 1, *options)
    assert float(row["log_bayes_factor"]) == result["log_bayes_factor"]
    posterior = result["posterior"]["content"]
    for name, truth in tomllib.loads((event / "truth.toml").read_text())["parameters"].items():
        draws = np.array(posterior[name])
        assert float(row[f"{name}_true"]) == truth
        assert float(row[f"{name}_rank"]) == np.mean(draws < truth)
        if name.startswith(("phase", "psi", "ecliptic_longitude")):
            assert abs(float(row[f"{name}_error"])) <= (np.pi / 2 if name == "psi" else np.pi)
            continue
        endings = ("lower", "median", "upper", "sigma", "error")
        low, median, high = np.quantile(draws, [0.05, 0.5, 0.95])
        expected = [low, median, high, draws.std(ddof=1), median - truth]
        assert [float(row[f"{name}_{ending}"]) for ending in endings] == pytest.approx(expected)
    return result["meta_data"]["knell"]


def test_a_post_merger_row_is_that_of_simulate_and_fit(tmp_path):
    np.savetxt(tmp_path / "psd.txt", [[1, 1e-46], [5000, 4e-46]])
    simulation = 'snr = 15\nset = { f_peak = 2700 }\npsd_file = "psd.txt"'
    case = f'[source]\noscillators = "peak"\nra = 1.0\n[data]\nminimum_frequency = 900\n{SAMPLER}'
    campaign(write_study(tmp_path, simulation, case), tmp_path)
    [row] = rows_of(tmp_path)
    event = tmp_path / "event"
    knell(
        *("simulate", "--out", event, "--seed", row["seed"], "--snr", 15, "--set", "f_peak=2700"),
        *("--duration", 0.03125, "--sample-rate", 8192, "--detectors", "H1", "--ra", 1),
        *("--minimum-frequency", 900, "--maximum-frequency", 4000, "--oscillators", "peak"),
        *("--psd-file", tmp_path / "psd.txt"),
    )
    append(event / "case.toml", SAMPLER)
    ours = check_row(row, event, "--signal", event / "signal.txt")
    assert float(row["fitting_factor"]) == ours["fitting_factor"]


def test_a_black_hole_row_is_that_of_simulate_and_fit(tmp_path):
    study = tmp_path / "study.toml"
    study.write_text('model = "mbhb"\n[simulation]\nprior_draws = 1\n[data]\ndetector = "lisa"\n')
    campaign(study, tmp_path)
    [row] = rows_of(tmp_path)
    event = tmp_path / "event"
    options = ("--model", "mbhb", "--draw", "--detector", "lisa", "--seed", row["seed"])
    knell("simulate", "--out", event, *options)
    assert float(row["result.sky_area_90_deg2"]) == check_row(row, event)["sky_area_90_deg2"]
    assert float(row["log_likelihood_max"]) > float(row["log_likelihood_true"]) - 3


def test_detector_tables_set_both_sides_unless_the_simulation_has_its_own_noise(tmp_path):
    def log_bayes_factor(name, simulation, tables=""):
        segment = SEGMENT.replace('detectors = "H1"\n', "snr = 15\n")
        campaign(write_study(tmp_path, simulation, CASE + tables, segment), tmp_path / name)
        return column(rows_of(tmp_path / name), "log_bayes_factor")[0]

    tables = '[[detector]]\nname = "L1"\n[[detector]]\nname = "V1"\nnoise = "aLIGO_O4_high"\n'
    plain = log_bayes_factor("plain", 'detectors = ["L1", "V1"]\nnoise = "aLIGO_O4_high"')
    assert log_bayes_factor("tables", "", tables) == plain
    # A+ is quieter than the fit then assumes, so the same SNR stands for a weaker signal.
    assert log_bayes_factor("mismatched", 'noise = "A+"', tables) < plain / 2


def test_a_fit_may_know_less_than_the_simulation(tmp_path):
    draws = np.random.default_rng(1).normal([1.18, 700], [0.001, 30], (300, 2))
    np.savetxt(tmp_path / "inspiral.txt", draws, header="chirp_mass_source lambda_tilde")
    source = '[source]\ninspiral_posterior = "inspiral.txt"\ngeocent_time_error = 1e-4'
    case = CASE.replace("[source]", source)
    injected = 'snr = 15\nchirp_mass = 1.18\nlambda_tilde = 700\nspectral_type = "III"'
    study = write_study(tmp_path, injected, case)
    campaign(study, tmp_path)
    [row] = rows_of(tmp_path)
    assert float(row["lambda_tilde_median"]) == pytest.approx(700, abs=30)
    assert float(row["result.spectral_types.III.prior"]) == 0
    assert float(row["merger_time_true"]) == 0
    assert abs(float(row["merger_time_error"])) < 4 * float(row["merger_time_sigma"])
    edit(tmp_path / "inspiral.txt", "1.18", "1.19")
    assert "has changed" in refusal("campaign", study, "--out", tmp_path)

    case = CASE.replace("[source]", "[source]\ngeocent_time_error = 1e-4\nchirp_mass = 1.2")
    campaign(
        write_study(tmp_path, "prior_draws = 1\nmass_1 = 1.4\nmass_2 = 1.3", case), tmp_path / "a"
    )
    assert "pp" not in statistics_of(tmp_path / "a")


def check_spread(spread, values):
    levels = ("minimum", "lower", "first_quartile", "median", "third_quartile", "upper", "maximum")
    expected = dict(
        zip(levels, np.quantile(values, [0, 0.05, 0.25, 0.5, 0.75, 0.95, 1]), strict=True)
    )
    expected |= {"count": len(values), "mean": values.mean(), "rms": np.sqrt(np.mean(values**2))}
    assert spread == pytest.approx(expected)


def test_the_statistics_are_scipys(reference):
    rows, statistics = rows_of(reference[1]), statistics_of(reference[1])
    [group] = statistics["groups"]
    check_spread(group["fitting_factor"], column(rows, "fitting_factor"))
    assert group["detection_count"] == sum(column(rows, "log_bayes_factor") > 5)
    truth, median, sigma = (column(rows, f"f_peak_{end}") for end in ("true", "median", "sigma"))
    peak = group["quantities"]["f_peak"]
    check_spread(peak["relative_error"], median / truth - 1)
    check_spread(peak["relative_sigma"], sigma / median)
    assert peak["correlation"] == pytest.approx(stats.pearsonr(truth, median).statistic)

    pp = statistics["pp"]
    for name, test in pp["parameters"].items():
        ranks = column(rows, f"{name}_rank")
        expected = stats.kstest(ranks, "uniform")
        assert test["ks_distance"] == pytest.approx(expected.statistic)
        assert test["p_value"] == pytest.approx(expected.pvalue, abs=0.003)
        assert test["fraction"] == [np.mean(ranks <= level) for level in pp["levels"]]
    p_values = [test["p_value"] for test in pp["parameters"].values()]
    assert len(p_values) == 6
    assert pp["combined_p_value"] == pytest.approx(stats.combine_pvalues(p_values).pvalue)
    for band in pp["bands"]:
        edges = stats.binom.interval(band["probability"], FIT_COUNT, pp["levels"])
        assert np.array([band["lower"], band["upper"]]) * FIT_COUNT == pytest.approx(
            np.array(edges)
        )


def test_the_pp_test_passes_right_fits_and_fails_wrong_ones(tmp_path):
    def combined_p_value(name, simulation, case):
        campaign(write_study(tmp_path, simulation, case), tmp_path / name)
        return statistics_of(tmp_path / name)["pp"]["combined_p_value"]

    assert combined_p_value("right", "prior_draws = 60", CASE) > 0.01
    wrong_sky = CASE.replace("[source]", "[source]\npsi = 0.7")
    assert combined_p_value("wrong", "prior_draws = 60\npsi = 0", wrong_sky) < 1e-4


def test_a_grid_has_its_order_its_truths_and_its_groups(grid, tmp_path):
    campaign(grid, tmp_path)
    rows, statistics = rows_of(tmp_path), statistics_of(tmp_path)
    labels = ("low.dat", "high.dat")
    places = [(label, snr, draw) for label in labels for snr in ("12", "0") for draw in "01"]
    assert [(row["waveform"], row["snr"], row["draw"]) for row in rows] == places
    assert len({row["seed"] for row in rows}) == len(set(column(rows, "log_bayes_factor"))) == 8
    loud = [row for row in rows if row["snr"] == "12"]
    # A damped sinusoid's spectrum peaks at its frequency.
    assert column(loud, "spectral_peak_true") == pytest.approx([2600, 2600, 2850, 2850], abs=0.1)
    assert all(row["fitting_factor"] == "" for row in rows if row not in loud)
    groups = statistics["groups"]
    assert [(group["waveform"], group["snr"], group["detection_count"]) for group in groups] == [
        (label, snr, count) for label in labels for snr, count in ((12, 2), (0, 0))
    ]
    check_spread(groups[2]["fitting_factor"], column(loud[2:], "fitting_factor"))
    check_spread(statistics["by_snr"][0]["fitting_factor"], column(loud, "fitting_factor"))
    assert "pp" not in statistics


@pytest.mark.parametrize(
    "text",
    [
        '\ufeffMy runs\r\n\r\n"File";"Chirp mass";"Lambda_tilde"\r\n"low.dat";1,18;8.6D2\r\n;;\r\n',
        "# Each file has a row.\n# file chirp_mass lambda_tilde\nlow.dat  1.18 860\n",
        "lambda_tilde\tfile\tradius_km\tchirp_mass\n860\tlow.dat\t\t1.18",
    ],
)
def test_an_index_reads_as_people_save_it(grid, tmp_path, text):
    edit(grid, "[12, 0]\nnoise_draws = 2", "12")
    for name, index in (
        ("clean", "file,chirp_mass,lambda_tilde\nlow.dat,1.18,860\n"),
        ("own", text),
    ):
        (tmp_path / "waves/index.csv").write_bytes(index.encode())
        campaign(grid, tmp_path / name)
    assert untimed(tmp_path / "own") == untimed(tmp_path / "clean")


def test_paths_and_labels_stay_text(tmp_path):
    folder = tmp_path / "a [folder]*"
    names = ["=1+1.dat", 'a "b", c.dat', "line\nbreak.dat"]
    for name in names:
        write_waveform(folder / name, 2700)
    simulation = 'waveforms = "*.dat"\nsnr = 10\nchirp_mass = 1.18\nlambda_tilde = 700\n'
    simulation += '[[simulation.waveform]]\nfile = "=1+1.dat"\nlabel = "@Λ"'
    campaign(write_study(folder, simulation), tmp_path)
    assert [row["waveform"] for row in rows_of(tmp_path)] == ["'=1+1.dat", *names[1:], "'@Λ"]
    assert [group["waveform"] for group in statistics_of(tmp_path)["groups"]] == [*names, "@Λ"]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (
            "noise_draws",
            "noise_draw",
            "study.toml:8: simulation: unknown key 'noise_draw'; did you",
        ),
        ("[simulation]", "[simulations]", "did you mean 'simulation'"),
        ("particles", "particle", "study.toml:15: sampler: unknown key 'particle'"),
        ("[12, 0]", "[12, -1]", "simulation.snr has -1"),
        ("[12, 0]", '[12, "8"]', "expected one or more numbers"),
        ("[12, 0]", "[12, 12]", "twice"),
        ("snr = [12, 0]", "", "needs an SNR or a distance"),
        ("noise_draws = 2", "noise_draws = 9e17", "at most 1000000 fits"),
        ("noise_draws", "prior_draws", "for waveforms, use noise_draws"),
        ("noise_draws = 2", "zero_noise = 1", "expected true or false"),
        ("noise_draws = 2", 'waveforms = "w*/*.txt"', "no file matches"),
        ("noise_draws = 2", 'waveforms = "waves/low.dat"', "waves/low.dat: it does not state"),
        ("index.csv", "low.dat", "expected a heading row"),
        ("[sampler]", '[sampler]\nmethod = "flow-only"', "flow-only"),
    ],
)
def test_bad_input_is_refused_before_any_fit(grid, tmp_path, old, new, message):
    edit(grid, old, new)
    assert message in refusal("campaign", grid, "--out", tmp_path / "out")
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize("shard", ["3", "4/3", "0/0", "-1/3", "a/b", "1/3/5", "/"])
def test_a_bad_shard_is_refused(reference, shard):
    assert "expected I/N" in refusal("campaign", reference[0], f"--shard={shard}")


@pytest.mark.parametrize("name", sorted(path.name for path in EXAMPLES.glob("*.toml")))
def test_the_examples_are_valid(name, tmp_path, request):
    options = ["--out", tmp_path, "--collect"]
    if "index" in tomllib.loads((EXAMPLES / name).read_text())["simulation"]:
        options += ["--inputs", request.getfixturevalue("shared") / "postmerger/waveforms"]
    assert "has no journal" in refusal("campaign", EXAMPLES / name, *options)
