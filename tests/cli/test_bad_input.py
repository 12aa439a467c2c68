"""Bad input gets exit status 2 at once, and is named, within 4 GiB of address space."""

import os
import re
import shutil
import tomllib

import numpy as np
import pytest
from support import KNELL, MBHB_NAMES, edit, knell, run, write_points

# The limit on CPU seconds is what "at once" means.
CAP = "prlimit", f"--as={4 << 30}", "--cpu=2", KNELL
NAN, INF = "nan", "inf"
EVER_BAD = NAN, INF, "-inf", "1e18", "-1e18", "1e300"
POSITIVE = *EVER_BAD, "0", "-1"
NOT_NEGATIVE = *EVER_BAD, "-1"
COUNT = *POSITIVE, "1000000000000000000"

SIMULATIONS = {
    "remnant": "--snr 20 --oscillators peak --detectors H1",
    "spectrum": "--model mbhb --duration 21600",
    "series": "--model mbhb --duration 21600 --domain time",
}
DATA = {"remnant": "H1.txt", "spectrum": "data.txt", "series": "data.txt"}
STUDIES = {
    "remnant": '[source]\noscillators = "peak"\n[simulation]\ndetectors = "H1"\n',
    "spectrum": 'model = "mbhb"\n[simulation]\n',
    "series": 'model = "mbhb"\n[simulation]\ndomain = "time"\n',
}


@pytest.fixture(scope="module")
def pristine(tmp_path_factory):
    root = tmp_path_factory.mktemp("bad")
    for source, options in SIMULATIONS.items():
        folder = root / source
        knell("simulate", "--out", folder, *options.split())
        truth = tomllib.loads((folder / "truth.toml").read_text())["parameters"]
        write_points(folder / "points.txt", {name: [value] * 3 for name, value in truth.items()})
        (folder / "study.toml").write_text(STUDIES[source])
        # These two end below the band's top.
        noise = ([10, 3000], 1e-46) if source == "remnant" else ([1e-5, 0.01], 1e-41)
        np.savetxt(folder / "psd.txt", np.column_stack([noise[0], [noise[1]] * 2]))
        np.savetxt(folder / "asd.txt", np.column_stack([noise[0], [noise[1] ** 0.5] * 2]))
    return root


@pytest.fixture
def folder(pristine, source, tmp_path):
    return shutil.copytree(pristine / source, tmp_path / source)


def case_commands(source):
    commands = ["fit case.toml --out new.json", "loglike case.toml points.txt"]
    return commands + ["train case.toml --out new.safetensors"] * (source != "remnant")


def simulating(source, option):
    """The source's own options, but for this one."""
    own = re.sub(rf"{re.split('[ =]', option)[0]} \S+", "", SIMULATIONS[source])
    return f"simulate --out new {own} {option}"


CAMPAIGN = "campaign study.toml --out new"


def assert_refused(folder, command, *words):
    """Each of `words` is a pattern."""
    done = run(*CAP, *command.split(), cwd=folder, status=2)
    message = done.stderr.split("knell: error: ")[-1]
    assert all(re.search(word, message, re.IGNORECASE) for word in words), (command, message)
    assert done.stdout == ""
    assert not [*folder.glob("new*"), *folder.glob(".knell-*")]


def state(path, text, table, key, value):
    """Writes `text` with that key in place of its own."""
    text = re.sub(rf"^{key} = .*\n", "", text, flags=re.MULTILINE)
    heading = "[[detector]]" if table == "detector" else f"[{table}]"
    text += "" if heading in text else f"\n{heading}\n"
    path.write_text(text.replace(heading, f"{heading}\n{key} = {value}"))


def loosely(name):
    return re.sub("[-_]", "[-_ ]", name)


SAMPLER_KEYS = {
    "sampler.seed": (NAN, INF, "-1", "1e300", "0.5"),
    "sampler.particles": COUNT,
    "sampler.effective_draws": COUNT,
    "sampler.max_likelihood_calls": (NAN, INF, "0", "-1", "1e300"),
}
SPACE_KEYS = {
    "source.reference_time": POSITIVE,
    "data.tdi_generation": COUNT,
    "data.start_time": POSITIVE,
    "data.duration": POSITIVE,
    "data.minimum_frequency": NOT_NEGATIVE,
    "data.orbit_phase": EVER_BAD,
    "data.rotation_phase": EVER_BAD,
    "data.confusion_years": NOT_NEGATIVE,
}
CASE_KEYS = {
    "remnant": SAMPLER_KEYS
    | dict.fromkeys(["source.mass_1", "source.mass_2", "source.lambda_tilde"], POSITIVE)
    | dict.fromkeys(["source.radius", "source.geocent_time", "source.redshift"], POSITIVE)
    | dict.fromkeys(["source.ra", "source.dec", "source.psi"], EVER_BAD)
    | dict.fromkeys(["source.geocent_time_error", "data.minimum_frequency"], NOT_NEGATIVE)
    | dict.fromkeys(["data.duration", "data.maximum_frequency"], POSITIVE)
    | {"data.roll_off": NOT_NEGATIVE, "prior.truncate_sigma": (NAN, "0", "-1", "1e-18")}
    | {"prior.merger_time": NOT_NEGATIVE, "prior.f_peak": POSITIVE}
    | {f"prior.{name}_peak": EVER_BAD for name in ("alpha", "phase")}
    | {f"prior.log10_{name}_peak": EVER_BAD for name in ("amplitude", "damping_time")},
    "spectrum": SPACE_KEYS
    | {"data.time_origin": EVER_BAD, "data.maximum_frequency": (NAN, "0", "-1", "1e18")}
    | {f"prior.{name}": EVER_BAD for name in MBHB_NAMES},
    "series": {"data.duration": (NAN, INF, "0", "-1"), "data.maximum_frequency": POSITIVE},
}


@pytest.mark.parametrize("source", CASE_KEYS)
def test_an_impossible_number_in_a_case_is_named(folder, source):
    """The commands read a case in the same way, so they take turns."""
    text, commands = (folder / "case.toml").read_text(), case_commands(source)
    for name, values in CASE_KEYS[source].items():
        table, key = name.split(".")
        for turn, value in enumerate(values):
            state(folder / "case.toml", text, table, key, value)
            assert_refused(folder, commands[turn % len(commands)], "case.toml", loosely(key))


@pytest.mark.parametrize(
    ("source", "name", "usual"),
    [
        ("remnant", "log10_amplitude_peak", -21),
        ("remnant", "log10_damping_time_peak", -2),
        ("remnant", "f_peak", 2600),
        ("remnant", "alpha_peak", 0),
        ("remnant", "phase_peak", 0),
        ("spectrum", "chirp_mass", 5e5),
        ("spectrum", "coalescence_time", 0),
        ("spectrum", "psi", 1),
    ],
)
def test_an_impossible_prior_is_named(folder, name, usual):
    text = (folder / "case.toml").read_text()
    for prior in (
        *(f"minimum = {low}, maximum = {usual}" for low in (NAN, "-inf", "-1e18", usual)),
        *(f"minimum = {usual}, maximum = {high}" for high in (INF, "1e18")),
        *(f"mean = {usual}, sigma = {sigma}" for sigma in (NAN, INF, "0", "-1", "1e300")),
        *(f"mean = {mean}, sigma = 1" for mean in (NAN, "1e18", "-1e18")),
    ):
        state(folder / "case.toml", text, "prior", name, f"{{ {prior} }}")
        assert_refused(folder, "fit case.toml --out new.json", "case.toml", name)


SIMULATION_KEYS = {
    "remnant": dict.fromkeys(["snr", "minimum_frequency"], NOT_NEGATIVE)
    | dict.fromkeys(["duration", "maximum_frequency", "chirp_mass", "lambda_tilde"], POSITIVE)
    | dict.fromkeys(["radius", "distance", "total_mass"], POSITIVE)
    | dict.fromkeys(["geocent_time", "ra", "dec", "psi"], EVER_BAD)
    | {"sample_rate": POSITIVE},
    "spectrum": dict.fromkeys(["snr", "minimum_frequency", "confusion_years"], NOT_NEGATIVE)
    | dict.fromkeys(["duration", "maximum_frequency", "sample_step"], POSITIVE)
    | dict.fromkeys(["reference_time", "start_time", "orbit_phase", "rotation_phase"], EVER_BAD)
    | {"tdi_generation": COUNT},
    "series": dict.fromkeys(["duration", "maximum_frequency", "sample_step"], POSITIVE),
}


@pytest.mark.parametrize("source", SIMULATION_KEYS)
def test_an_impossible_number_in_a_simulation_or_a_study_is_named(folder, source):
    for key, values in SIMULATION_KEYS[source].items():
        for turn, value in enumerate(values):
            # A length in samples names the rate by its value.
            words = loosely(key) + r"|at 1e\+\d+ Hz" * (key == "sample_rate")
            if turn % 3 != 2:
                option = f"--{key.replace('_', '-')}={value}"
                assert_refused(folder, simulating(source, option), words)
            else:
                state(folder / "study.toml", STUDIES[source], "simulation", key, value)
                assert_refused(folder, CAMPAIGN, "study.toml", words)


@pytest.mark.parametrize("source", ["remnant", "spectrum"])
def test_an_impossible_source_is_named(folder, source):
    for name in tomllib.loads((folder / "truth.toml").read_text())["parameters"]:
        for value in NAN, "1e18", "-1e18":
            assert_refused(folder, simulating(source, f"--set {name}={value}"), name)


TRAIN = "train --out new.safetensors"
FIT = "fit case.toml --out new.json"
WHOLE = "-1", NAN, "1000000000000000000", "18446744073709551616"
OPTIONS = [
    (FIT, "draws", (*WHOLE, "0")),
    *((command, "threads", WHOLE) for command in (FIT, TRAIN, CAMPAIGN, case_commands("")[1])),
    *((command, "seed", ("-1", NAN, WHOLE[-1])) for command in (FIT, TRAIN, "simulate -o new")),
    *((command, "checkpoint-interval", (NAN, "-1")) for command in (FIT, TRAIN)),
    *((TRAIN, name, (*WHOLE, "0")) for name in ("rounds", "batch-size", "width", "blocks")),
    *((TRAIN, f"embedding-{name}", (*WHOLE, "0")) for name in ("width", "blocks")),
    (TRAIN, "learning-rate", POSITIVE),
    (CAMPAIGN, "shard", ("0/0", "-1/2", "1/1000000000000000000")),
    ("simulate -o new --model mbhb --foreground population", "population-size", WHOLE),
    ("simulate -o new --mass-2 1.3", "mass-1", POSITIVE),
    ("simulate -o new --lambda-2 500", "lambda-1", NOT_NEGATIVE),
]


@pytest.mark.parametrize("source", ["remnant"])
def test_an_impossible_option_is_named(folder):
    for command, option, values in OPTIONS:
        words = loosely(option).replace("population", "population('s)?")
        for value in values:
            assert_refused(folder, f"{command} --{option}={value}", words)
    for key in "noise_draws", "prior_draws":
        for value in COUNT:
            state(folder / "study.toml", STUDIES["remnant"], "simulation", key, value)
            assert_refused(folder, CAMPAIGN, "study.toml", "draws")


@pytest.mark.parametrize("source", ["remnant", "spectrum"])
def test_a_misspelt_key_is_named_with_the_nearest(folder, source):
    text = (folder / "case.toml").read_text()
    slips = [("data", "duraton", "duration"), ("sampler", "partcles", "particles")]
    slips += [("prior", "presets", "preset")]
    slips += [("source", "geocent_tim", "geocent_time"), ("detector", "nose", "noise")] * (
        source == "remnant"
    ) or [("source", "reference", "reference_time")]
    for table, slip, meant in slips:
        words = f"'{slip}'", f"did you mean '{meant}'"
        state(folder / "case.toml", text, table, slip, 1)
        for command in case_commands(source):
            assert_refused(folder, command, r"case.toml:\d", *words)
        if table != "detector":
            state(folder / "study.toml", STUDIES[source], table, slip, 1)
            assert_refused(folder, CAMPAIGN, r"study.toml:\d", *words)
    state(folder / "study.toml", STUDIES[source], "simulation", "noise_draw", 1)
    assert_refused(folder, CAMPAIGN, "'noise_draw'", "did you mean 'noise_draws'")
    assert_refused(folder, simulating(source, "--duraton 1"), "--duraton")


def assert_noise_refused(folder, source, key, name, *words):
    """By every command that takes a noise curve."""
    text = (folder / "case.toml").read_text()
    plain = re.sub(r"^noise = .*\n", "", text, flags=re.MULTILINE)
    table = "detector" if source == "remnant" else "data"
    state(folder / "case.toml", plain, table, key, f'"{name}"')
    state(folder / "study.toml", STUDIES[source], "simulation", key, f'"{name}"')
    option = f"--{key.replace('_', '-')} {name}"
    for command in *case_commands(source), CAMPAIGN, simulating(source, option):
        assert_refused(folder, command, *words)
    (folder / "case.toml").write_text(text)


@pytest.mark.parametrize(
    ("source", "band", "curve"),
    [
        ("remnant", "504 to 4984 Hz", "10 to 3000 Hz"),
        ("spectrum", r"0.0001\d* to 0.033\d* Hz", "1e-05 to 0.01 Hz"),
        ("series", r"0.000\d* to 0.026\d* Hz", "1e-05 to 0.01 Hz"),
    ],
)
def test_a_band_beyond_the_noise_curve_is_refused_with_both_ranges(folder, source, band, curve):
    assert_noise_refused(folder, source, "psd_file", "psd.txt", band, curve)


@pytest.mark.parametrize("source", ["remnant", "spectrum"])
def test_an_asd_is_not_taken_for_a_psd_nor_a_psd_for_an_asd(folder, source):
    assert_noise_refused(folder, source, "psd_file", "asd.txt", "asd.txt", "those of an ASD")
    assert_noise_refused(folder, source, "asd_file", "psd.txt", "psd.txt", "those of a PSD")


@pytest.mark.parametrize("source", SIMULATIONS)
def test_a_merger_outside_the_data_is_refused(folder, source):
    """A series may end before the merger, since it then holds the inspiral."""
    text = (folder / "case.toml").read_text()
    key = "geocent_time" if source == "remnant" else "reference_time"
    now = tomllib.loads(text)["source"][key]
    for delay in {"remnant": [-1, 1], "spectrum": [-1e5, 1e5], "series": [-1e5]}[source]:
        state(folder / "case.toml", text, "source", key, now + delay)
        for command in case_commands(source):
            assert_refused(folder, command, "case.toml", key)
        if source == "remnant":
            state(folder / "study.toml", STUDIES[source], "source", key, now + delay)
            with (folder / "study.toml").open("a") as study:
                study.write(f"{key} = {now}\n")
            assert_refused(folder, CAMPAIGN, "study.toml", key)
            continue
        state(folder / "study.toml", STUDIES[source], "simulation", "start_time", now - delay)
        for command in CAMPAIGN, simulating(source, f"--start-time {now - delay}"):
            assert_refused(folder, command, "start_time")
        moved = simulating(source, f"--set coalescence_time={delay}")
        assert_refused(folder, moved, "coalescence_time")


def spoil(path, how):
    lines = path.read_text().splitlines()
    middle = len(lines) // 2
    cells = lines[middle].split()
    if how == "absent":
        return path.unlink()
    if how == "huge":
        return os.truncate(path, 1 << 36)
    lines[middle : middle + 1] = {
        "missing row": [],
        "missing cell": [" ".join(cells[:-1])],
    }.get(how, [" ".join([*cells[:-1], how])])
    path.write_text("" if how == "empty" else "\n".join(lines))


ANY_FILE = "absent", "empty", "huge"
ANY_TABLE = *ANY_FILE, NAN, INF, "missing cell"


def each_spoilt(path, ways):
    whole = path.read_bytes()
    for how in ways:
        print(path.name, how)
        spoil(path, how)
        yield how
        path.write_bytes(whole)


@pytest.mark.parametrize("source", SIMULATIONS)
def test_spoilt_data_are_named(folder, source):
    for _ in each_spoilt(folder / DATA[source], (*ANY_TABLE, "missing row")):
        for command in case_commands(source):
            assert_refused(folder, command, DATA[source])


@pytest.mark.parametrize("source", ["remnant", "spectrum"])
def test_any_other_spoilt_file_is_named(folder, source):
    for _ in each_spoilt(folder / "psd.txt", ANY_TABLE):
        assert_noise_refused(folder, source, "psd_file", "psd.txt", "psd.txt")
    files = [
        ("case.toml", ANY_FILE, case_commands(source)),
        ("study.toml", ANY_FILE, [CAMPAIGN]),
        ("points.txt", ANY_TABLE, ["loglike case.toml points.txt"]),
        ("truth.toml", ANY_FILE[1:], [f"{c} --checkpoint truth.toml" for c in (FIT, TRAIN)]),
    ]
    if source == "remnant":
        binary = "--chirp-mass 1.2 --lambda-tilde 500"
        injecting = simulating(source, f"--waveform signal.txt {binary}")
        files += [("signal.txt", ANY_TABLE, [f"{FIT} --signal signal.txt", injecting])]
    else:
        catalogue = simulating(source, "--foreground truth.toml")
        files += [
            ("truth.toml", ANY_FILE, [f"{FIT} --method flow --weights truth.toml", catalogue])
        ]
    for name, ways, commands in files:
        for _ in each_spoilt(folder / name, ways):
            for command in commands:
                assert_refused(folder, command, name)


@pytest.mark.parametrize("source", ["remnant"])
def test_a_long_word_is_quoted_in_whole_characters(folder):
    word = "\N{FULLWIDTH DIGIT ONE}" * 50
    spoil(folder / "H1.txt", word)
    assert_refused(folder, FIT, f"'{word[:13]}[.]{{3}}'")
    edit(folder / "case.toml", "postmerger", word)
    assert_refused(folder, FIT, f"'{word[:26]}'")


@pytest.mark.parametrize("source", ["spectrum"])
def test_a_band_far_beyond_a_spectrum_is_pointed_out(folder):
    edit(folder / "case.toml", "[data]", "[data]\nmaximum_frequency = 30")
    warnings = knell("loglike", "case.toml", "points.txt", cwd=folder).stderr
    assert "maximum_frequency is 30 Hz, but the spectrum ends at 0.033" in warnings


def test_ordinary_work_fits_in_the_cap_on_64_threads(tmp_path):
    def within_cap(*arguments, status=0):
        # glibc would allow this many arenas on a machine with 64 cores.
        many_cores = os.environ | {"MALLOC_ARENA_MAX": "512"}
        command = *CAP[:2], KNELL, *arguments, "--threads", 64
        return run(*command, cwd=tmp_path, env=many_cores, status=status)

    knell("simulate", "--out", tmp_path / "remnant", "--snr", 30)
    knell("simulate", "--out", tmp_path / "merger", "--model", "mbhb")
    within_cap("fit", "merger/case.toml", "--method", "flow", "--out", "r.h5")
    within_cap("train", "--rounds", 1, "--out", "w.safetensors")
    # A fit takes all its memory at its start, so these are cut short.
    brief = "\n[sampler]\nmax_likelihood_calls = 1\n"
    with (tmp_path / "remnant/case.toml").open("a") as case:
        case.write(brief)
    assert (
        "did not converge"
        in within_cap("fit", "remnant/case.toml", "-o", "r.json", status=1).stderr
    )
    (tmp_path / "study.toml").write_text("[simulation]\nnoise_draws = 64" + brief)
    assert "64 unconverged" in within_cap("campaign", "study.toml", status=1).stdout
