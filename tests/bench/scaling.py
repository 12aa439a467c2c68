"""Times every feature at its usual size and at ten times it, through the command and each binding.

A row gives the CPU time and peak memory of C, or of the command where that alone has the feature,
and how they grow beside how the job does. Then comes each interface's time over C's, at both sizes.
The command's includes its start, its reading and its writing. A * marks growth that is half again
what the job needs, and a binding that takes half as long again as C.
"""

import argparse
import contextlib
import ctypes
import math
import os
import random
import re
import subprocess
import sys
import time
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path

from measure import ONE_THREAD, run
from scaling_inputs import Inputs
from scaling_rows import ROWS, Job, Row, Step

BINDINGS = Path(__file__).resolve().parents[1] / "bindings"
LANGUAGES = ["c", "fortran", "python", "julia", "r"]
TRIAL_S = 0.025
"""A quick action is repeated for this long."""
ROUNDS = 3
ROUNDS_S = 0.4
"""A slow action gets fewer rounds, within this time."""
MARKED_EXCESS = 1.5
NO_WORK = Step("dimensions")


class Program:
    """A language's running speed program, which bindings/c/speed.c describes."""

    def __init__(self, words: list[str]) -> None:
        self.log = Path("speed.log")
        with self.log.open("a") as log:
            pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": log}
            self.child = subprocess.Popen(words, env=ONE_THREAD, text=True, **pipes)  # type: ignore[call-overload]
        self.clock = ctypes.c_int()
        ctypes.CDLL(None).clock_getcpuclockid(self.child.pid, ctypes.byref(self.clock))
        self.state = Path("/proc") / str(self.child.pid)

    def seconds(self, step: Step, repeats: int = 1) -> float:
        start = time.clock_gettime(self.clock.value)
        print(repeats, step.action, step.size, step.path, file=self.child.stdin, flush=True)
        if self.child.stdout.readline() != "done\n":
            sys.exit(f"{step} failed in {self.child.args}:\n{self.log.read_text()[-500:]}")
        return (time.clock_gettime(self.clock.value) - start) / repeats

    def weigh(self, step: Step) -> tuple[float, float]:
        """The step's time, and the peak memory in MB while it runs."""
        (self.state / "clear_refs").write_text("5")
        seconds = self.seconds(step)
        kibibytes = re.findall(r"VmHWM:\s*(\d+)", (self.state / "status").read_text())[0]
        return seconds, int(kibibytes) * 1024 / 1e6

    def close(self) -> None:
        self.child.communicate()


def least_in_turns(timers: Mapping[str, Callable[[], float]], rounds: int) -> dict[str, float]:
    """They take turns, so that a change in the machine's pace meets them all."""
    trials = [{name: timer() for name, timer in timers.items()} for _ in range(rounds)]
    return {name: min(trial[name] for trial in trials) for name in timers}


def command_seconds(words: list[str]) -> float:
    return run(*words).checked().cpu_seconds


def rounds_for(seconds: float) -> int:
    return max(1, min(ROUNDS, int(ROUNDS_S / seconds)))


class Bench:
    def __init__(self, prefix: Path, starts: dict[str, list[str]], seed: int) -> None:
        self.starts = starts
        self.inputs = Inputs(prefix / "bin/knell", seed)
        self.programs = {name: Program(words) for name, words in starts.items()}
        self.compiled: set[str] = set()

    def time_starts(self) -> dict[str, float]:
        commands = {"command": [str(self.inputs.command), "--version"]} | self.starts
        timers = {name: partial(command_seconds, words) for name, words in commands.items()}
        return least_in_turns(timers, ROUNDS)

    def time_command(self, job: Job) -> tuple[float, float]:
        def once() -> tuple[float, float]:
            job.reset()
            done = run(*job.command).checked()
            return done.cpu_seconds, done.peak_megabytes

        first = once()
        return min([first, *(once() for _ in range(1, rounds_for(first[0])))])

    def prepare(self, language: str, steps: list[Step]) -> None:
        """Julia compiles an action when it first runs, and that is not to be timed."""
        is_new = language == "julia" and steps[-1].action not in self.compiled
        for step in steps if is_new else steps[:-1]:
            self.programs[language].seconds(step)
        if is_new:
            self.compiled.add(steps[-1].action)

    def weigh(self, steps: list[Step]) -> tuple[float, float]:
        """In a C program that starts afresh, so that it holds no memory from other rows."""
        with contextlib.closing(Program(self.starts["c"])) as program:
            for step in [NO_WORK, *steps[:-1]]:
                program.seconds(step)
            return program.weigh(steps[-1])

    def time_languages(self, steps: list[Step], first_s: float) -> dict[str, float]:
        """`first_s` is C's time from the weighing."""
        for name in self.programs:
            self.prepare(name, steps)
        repeats = 1
        if first_s < TRIAL_S:
            guess_s = self.programs["c"].seconds(steps[-1], math.ceil(TRIAL_S / first_s / 4))
            repeats = math.ceil(TRIAL_S / guess_s)
        timers = {
            name: partial(one.seconds, steps[-1], repeats) for name, one in self.programs.items()
        }
        return least_in_turns(timers, rounds_for(first_s))

    def measure(self, row: Row, size: float) -> dict[str, float]:
        """The time of each interface, and the `megabytes` of C or else of the command."""
        job = row.make(self.inputs, size)
        is_everywhere = size == row.sizes[0] or not row.is_slow
        found = {}
        if job.steps:
            found["c"], found["megabytes"] = self.weigh(job.steps)
        if job.steps and is_everywhere:
            found |= self.time_languages(job.steps, found["c"])
        if job.command and (is_everywhere or not job.steps):
            found["command"], megabytes = self.time_command(job)
            found.setdefault("megabytes", megabytes)
        return found


def duration(seconds: float) -> str:
    unit, scale = ("s", 1) if seconds >= 1 else ("ms", 1e3) if seconds >= 1e-3 else ("µs", 1e6)
    return f"{scale * seconds:.3g} {unit}" if scale * seconds < 999 else f"1000 {unit}"


def marked(ratio: float, fair: float, digits: int) -> str:
    return f"{ratio:.{digits}f}" + ("*" if ratio > MARKED_EXCESS * fair else "")


def cells_of(row: Row, pair: list[dict[str, float]], interfaces: list[str]) -> list[str]:
    times = [found.get("c") or found["command"] for found in pair]
    peaks = [found["megabytes"] for found in pair]
    cells = [
        row.name,
        f"{row.sizes[0]}, {row.sizes[1]} {row.unit}",
        ", ".join(map(duration, times)),
        f"{marked(times[1] / times[0], row.time_need, 1)} of {row.time_need:g}",
        f"{peaks[0]:.0f}, {peaks[1]:.0f}",
        f"{marked(peaks[1] / peaks[0], row.memory_need, 1)} of {row.memory_need:g}",
    ]
    for name in interfaces:
        fair = float("inf") if name == "command" else 1
        ratios = [found[name] / found["c"] for found in pair if {name, "c"} <= found.keys()]
        cells.append(", ".join(marked(ratio, fair, 2) for ratio in ratios))
    return cells


def print_line(cells: list[str]) -> None:
    widths = [24, 26, 18, 12, 9, 11] + [12] * len(cells)
    print(*(cell.ljust(width) for cell, width in zip(cells, widths, strict=False)), flush=True)


def build_programs(prefix: Path, work: Path, languages: list[str]) -> dict[str, list[str]]:
    """The words that start each language's program. One that is in `work` already is kept."""
    starts = {}
    for language in languages:
        folder = work / language
        words = folder / "start.txt"
        if not words.exists():
            folder.mkdir(parents=True, exist_ok=True)
            words.write_text(run(BINDINGS / language / "bench", prefix, folder).checked().output)
        starts[language] = words.read_text().splitlines()
    return {language: words for language, words in starts.items() if words}


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__,
        epilog="rows: " + " ".join(row.name for row in ROWS),
    )
    parser.add_argument("prefix", type=Path, help="where knell is installed")
    parser.add_argument("work", type=Path, help="for the programs and the inputs")
    parser.add_argument("names", nargs="*", help="languages, and rows or the starts of their names")
    parser.add_argument("--seed", type=int, default=random.randrange(10**6), help="default: new")
    arguments = parser.parse_intermixed_args()
    starts = tuple(name for name in arguments.names if name not in LANGUAGES)
    for start in starts:
        if not any(row.name.startswith(start) for row in ROWS):
            parser.error(f"no row's name starts with '{start}'")
    arguments.rows = [row for row in ROWS if row.name.startswith(starts or "")]
    named = set(arguments.names) & set(LANGUAGES)
    arguments.languages = [one for one in LANGUAGES if not named or one in {"c", *named}]
    return arguments


def main() -> None:
    arguments = parse_arguments()
    prefix, work = arguments.prefix.resolve(), arguments.work.resolve()
    starts = build_programs(prefix, work, arguments.languages)
    folder = work / f"seed-{arguments.seed}"
    folder.mkdir(exist_ok=True)
    os.chdir(folder)
    print(f"The inputs have --seed {arguments.seed}.")

    bench = Bench(prefix, starts, arguments.seed)
    for program in bench.programs.values():
        program.seconds(NO_WORK)  # Waits until it has started.
    print("Start-up:", ", ".join(f"{k} {duration(s)}" for k, s in bench.time_starts().items()))
    interfaces = ["command", *(name for name in starts if name != "c")]
    print_line(["", "sizes", "CPU time", "growth", "peak MB", "growth", *interfaces])
    for row in arguments.rows:
        print_line(cells_of(row, [bench.measure(row, size) for size in row.sizes], interfaces))
    for program in bench.programs.values():
        program.close()


if __name__ == "__main__":
    main()
