"""What scaling.py times. A function here makes a row's job at one size."""

import shutil
import sys
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from measure import run
from scaling_inputs import DAY_S, Inputs

REPORT = Path(__file__).resolve().parents[2] / "bindings/python/knell"
DETECTORS = ["H1", "L1", "V1", "K1", "ET1", "ET2", "ET3", "CE", "NEMO"]
BATCH = 1024
GALAXY_SIZE = 30_000_000
Case = Callable[[Inputs, float], Path]


@dataclass(frozen=True)
class Step:
    """An action of bindings/c/speed.c."""

    action: str
    size: float = 0
    path: object = "-"


@dataclass(frozen=True)
class Job:
    steps: list[Step] = field(default_factory=list)
    """For each language. The last is timed."""
    command: list[object] = field(default_factory=list)
    reset: Callable[[], None] = lambda: None
    """Comes before each run of the command."""


@dataclass(frozen=True)
class Row:
    name: str
    make: Callable[[Inputs, float], Job]
    sizes: tuple[float, float]
    unit: str
    time_need: float = 10
    memory_need: float = 10
    """By what factors the job itself grows."""
    is_slow: bool = False
    """The larger size is then timed once, and not through each interface."""


def by_duration(inputs: Inputs, seconds: float) -> Path:
    return inputs.remnant("--duration", seconds)


def by_rate(inputs: Inputs, hertz: float) -> Path:
    return inputs.remnant("--sample-rate", hertz)


def by_detectors(inputs: Inputs, count: float) -> Path:
    names = ",".join(DETECTORS[: int(count)])
    return inputs.remnant("--detectors", names, "--noise", "aLIGO")


def by_days(inputs: Inputs, days: float) -> Path:
    return inputs.black_holes(days=days)


def by_series_days(inputs: Inputs, days: float) -> Path:
    return inputs.black_holes("--domain", "time", days=days)


def by_noise_days(inputs: Inputs, days: float) -> Path:
    return inputs.black_holes("--snr", 0, days=days)


def in_files(kind: str, name: str) -> Case:
    return lambda inputs, size: inputs.files(kind, size) / f"{name}.toml"


def by_noise_rows(inputs: Inputs, rows: float) -> Path:
    own = f'psd_file = "{inputs.files("noise", rows)}/psd.txt"'
    return inputs.varied(inputs.remnant(), rows, 'noise = "AdV"', own)


def by_inspiral_draws(suffix: str, inputs: Inputs, draws: float) -> Path:
    exact = "mass_1 = 1.35\nmass_2 = 1.35\nlambda_tilde = 800.0"
    own = f'inspiral_posterior = "{inputs.files("inspiral", draws)}/inspiral.{suffix}"'
    return inputs.varied(inputs.remnant(), f"{draws}{suffix}", exact, own)


def simulation(inputs: Inputs, *options: object) -> list[object]:
    return inputs.knell("simulate", *options, "--out", "simulated", "--force")


def simulate_remnant(inputs: Inputs, seconds: float) -> Job:
    return Job([Step("simulate_postmerger", seconds)], simulation(inputs, "--duration", seconds))


def simulate_waveform(inputs: Inputs, rows: float) -> Job:
    waveform = inputs.files("waveform", rows) / "waveform.txt"
    binary = ("--chirp-mass", 1.2, "--lambda-tilde", 800)
    return Job(command=simulation(inputs, "--waveform", waveform, *binary, "--snr", 20))


def simulate_spectrum(inputs: Inputs, days: float) -> Job:
    command = simulation(inputs, "--model", "mbhb", "--duration", days * DAY_S)
    return Job([Step("simulate_mbhb", days * DAY_S)], command)


def simulate_series(*options: object) -> Callable[[Inputs, float], Job]:
    series = ("--model", "mbhb", "--domain", "time", *options, "--duration")
    return lambda inputs, days: Job(command=simulation(inputs, *series, days * DAY_S))


def population(inputs: Inputs, count: float) -> Job:
    options = ("--model", "mbhb", "--foreground", "population", "--population-size", count)
    return Job([Step("foreground", count, "population")], simulation(inputs, *options))


def catalogue(suffix: str, inputs: Inputs, rows: float) -> Job:
    path = inputs.files("catalogue", rows) / f"catalogue.{suffix}"
    command = simulation(inputs, "--model", "mbhb", "--foreground", path)
    return Job([Step("foreground", GALAXY_SIZE, path)], command)


def read(case: Case) -> Callable[[Inputs, float], Job]:
    return lambda inputs, size: Job([Step("case", path=case(inputs, size))])


def evaluate(action: str, case: Case, usual: float, count: int) -> Callable[[Inputs, float], Job]:
    """At points from the posterior of the case of the usual size."""

    def make(inputs: Inputs, size: float) -> Job:
        points = inputs.points(case(inputs, usual), count)
        steps = [Step("case", path=case(inputs, size)), Step("points", path=points)]
        return Job([*steps, Step(action)])

    return make


def batch_of(case: Case, usual: float) -> Callable[[Inputs, float], Job]:
    return lambda inputs, count: evaluate("batch", case, usual, int(count))(inputs, usual)


def read_points(inputs: Inputs, count: float) -> Job:
    case = inputs.remnant()
    return Job([Step("case", path=case), Step("points", path=inputs.points(case, count))])


def loglike(inputs: Inputs, count: float) -> Job:
    case = inputs.remnant()
    return Job(command=inputs.knell("loglike", case, inputs.points(case, count)))


def fit_of(inputs: Inputs, case: Path) -> Job:
    command = inputs.knell("fit", case, "--out", "result.json")
    return Job([Step("case", path=case), Step("fit")], command)


def fit(case: Case) -> Callable[[Inputs, float], Job]:
    return lambda inputs, size: fit_of(inputs, inputs.with_sampler(case(inputs, size)))


def fit_draws(case: Case, usual: float, more: str = "") -> Callable[[Inputs, float], Job]:
    return lambda inputs, draws: fit_of(
        inputs, inputs.with_sampler(case(inputs, usual), f"effective_draws = {draws}\n{more}")
    )


def fit_noise(inputs: Inputs, days: float) -> Job:
    case = inputs.with_sampler(
        by_noise_days(inputs, days), "particles = 256\neffective_draws = 256"
    )
    return Job(command=fit_of(inputs, case).command)


def after_fit(last: str, suffix: str, inputs: Inputs, draws: float) -> Job:
    case, checkpoint, _ = inputs.finished_fit(inputs.black_holes(), draws)
    steps = [Step("case", path=case), Step("resume", path=checkpoint)]
    if last != "write":
        return Job(steps if last == "resume" else [*steps, Step(last)])
    result = f"result.{suffix}"
    command = inputs.knell("fit", case, "--checkpoint", checkpoint, "--out", result)
    return Job([*steps, Step(last, path=result)], command)


def report(inputs: Inputs, draws: float) -> Job:
    result = inputs.finished_fit(inputs.black_holes(), draws)[2]
    return Job(command=["env", f"PYTHONPATH={REPORT}", sys.executable, "-m", "report", result])


def train_black_holes(inputs: Inputs, rounds: float) -> Job:
    network = ("--width", 32, "--embedding-width", 32, "--batch-size", 128)
    return Job(command=inputs.knell("train", "--rounds", rounds, *network, "-o", "a.safetensors"))


def campaign(inputs: Inputs, fit_count: float) -> Job:
    folder = f"campaign_{fit_count}"
    command = inputs.knell("campaign", inputs.study(fit_count), "--out", folder)
    return Job(command=command, reset=lambda: shutil.rmtree(folder, ignore_errors=True))


def campaign_summary(inputs: Inputs, fit_count: float) -> Job:
    command = campaign(inputs, fit_count).command
    run(*command).checked()  # It runs only the fits that are missing.
    return Job(command=[*command[:-2], "--collect"])


def steps_of(*steps: Step | str) -> Callable[[Inputs, float], Job]:
    """The step that is only named takes the row's size."""
    return lambda _, size: Job([Step(s, size) if isinstance(s, str) else s for s in steps])


SECONDS, DAYS, RATES, DRAWS = (0.125, 1.25), (1, 10), (16384, 163840), (4096, 40960)
MANY = (20_000, 200_000)
TRAINED = (Step("pairs", 2000), Step("train"))
SMALL_GALAXY = ("--foreground", "population", "--population-size", 100_000)

# fmt: off
ROWS = [
    Row("simulate-remnant", simulate_remnant, SECONDS, "s"),
    Row("simulate-spectrum", simulate_spectrum, DAYS, "days"),
    Row("simulate-series", simulate_series(), DAYS, "days"),
    Row("foreground-binaries", population, (300_000, 3_000_000), "binaries", 10, 1, is_slow=True),
    Row("foreground-days", simulate_series(*SMALL_GALAXY), DAYS, "days"),
    Row("read-catalogue-text", partial(catalogue, "txt"), MANY, "rows", 10, 1),
    Row("read-catalogue-hdf5", partial(catalogue, "hdf5"), MANY, "rows", 10, 1),
    Row("read-waveform", simulate_waveform, MANY, "rows"),
    Row("read-strain-hdf5", read(in_files("strain", "H1.hdf5")), (64, 640), "s", 1, 1),
    Row("read-strain-gwosc", read(in_files("strain", "gwosc.txt")), (64, 640), "s", 10, 1),
    Row("read-strain-times", read(in_files("strain", "times.txt")), (64, 640), "s", 10, 1),
    Row("read-tdi-hdf5", read(in_files("tdi", "tdi.hdf5")), (10, 100), "days", 1, 1),
    Row("read-tdi-text", read(in_files("tdi", "tdi.txt")), (10, 100), "days", 10, 1),
    Row("read-noise", read(by_noise_rows), MANY, "rows"),
    Row("read-inspiral-text", read(partial(by_inspiral_draws, "txt")), MANY, "draws"),
    Row("read-inspiral-json", read(partial(by_inspiral_draws, "json")), MANY, "draws"),
    Row("read-inspiral-hdf5", read(partial(by_inspiral_draws, "hdf5")), MANY, "draws"),
    Row("read-points", read_points, (BATCH, 10 * BATCH), "points"),
    Row("case-remnant", read(by_duration), SECONDS, "s"),
    Row("case-detectors", read(by_detectors), (1, 9), "detectors", 9, 9),
    Row("case-spectrum", read(by_days), DAYS, "days"),
    Row("case-series", read(by_series_days), DAYS, "days"),
    Row("waveform-remnant", steps_of("remnant"), (1024, 10240), "samples"),
    Row("waveform-mbhb", steps_of("frequencies", Step("chirp")), (2880, 28800), "bins"),
    Row("single-remnant", evaluate("single", by_duration, 0.125, 1), SECONDS, "s"),
    Row("single-spectrum", evaluate("single", by_days, 1, 1), DAYS, "days"),
    Row("single-series", evaluate("single", by_series_days, 1, 1), DAYS, "days"),
    Row("batch-remnant", batch_of(by_duration, 0.125), (BATCH, 10 * BATCH), "points"),
    Row("batch-duration", evaluate("batch", by_duration, 0.125, BATCH), SECONDS, "s"),
    Row("batch-detectors", evaluate("batch", by_detectors, 1, BATCH), (1, 9), "detectors", 9, 9),
    Row("batch-spectrum", batch_of(by_days, 1), (BATCH, 10 * BATCH), "points"),
    Row("loglike", loglike, (10 * BATCH, 100 * BATCH), "points"),
    Row("fit-remnant-duration", fit(by_duration), SECONDS, "s", is_slow=True),
    Row("fit-remnant-rate", fit(by_rate), RATES, "Hz", is_slow=True),
    Row("fit-remnant-detectors", fit(by_detectors), (1, 9), "detectors", 9, 9, is_slow=True),
    Row("fit-remnant-draws", fit_draws(by_duration, 0.125), DRAWS, "draws", is_slow=True),
    Row("fit-spectrum", fit(by_days), DAYS, "days", is_slow=True),
    Row("fit-series", fit(by_series_days), DAYS, "days", is_slow=True),
    Row("fit-mbhb-draws", fit_draws(by_days, 1), DRAWS, "draws", is_slow=True),
    Row("fit-noise", fit_noise, DAYS, "days"),
    Row("fit-flow-only", fit_draws(by_days, 1, 'method = "flow-only"'), MANY, "draws",
        is_slow=True),
    Row("sampler-dimensions", steps_of("dimensions", Step("sample", 4096)), (10, 100), "dimensions",
        100, is_slow=True),
    Row("sampler-draws", steps_of(Step("dimensions", 5), "sample"), DRAWS, "draws"),
    Row("train-pairs", steps_of("pairs", Step("train")), MANY, "pairs"),
    Row("train-mbhb", train_black_holes, (1, 10), "rounds", 10, 1),
    Row("flow-draws", steps_of(*TRAINED, "flow_draws"), (1000, 10_000), "draws"),
    Row("flow-density", steps_of(*TRAINED, "flow_draws", Step("flow_density")), (200, 2000),
        "points"),
    Row("checkpoint", partial(after_fit, "resume", ""), MANY, "draws", is_slow=True),
    Row("draws", partial(after_fit, "draws", ""), MANY, "draws", is_slow=True),
    Row("write-json", partial(after_fit, "write", "json"), MANY, "draws", is_slow=True),
    Row("write-hdf5", partial(after_fit, "write", "hdf5"), MANY, "draws", is_slow=True),
    Row("write-dat", partial(after_fit, "write", "dat"), MANY, "draws", is_slow=True),
    Row("report", report, DRAWS, "draws"),
    Row("campaign", campaign, (10, 100), "fits", 10, 1),
    Row("campaign-summary", campaign_summary, (10, 100), "fits"),
]
# fmt: on
