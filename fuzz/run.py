"""Builds the fuzz targets, replays their seeds, and fuzzes each for some CPU time."""

import argparse
import os
import signal
import subprocess
import sys
from pathlib import Path

SOURCE = Path(__file__).resolve().parent
BUILD = SOURCE.parent / "build" / "asan"
TARGETS = sorted(folder.name for folder in (SOURCE / "corpus").iterdir())
CORE_COUNT = len(os.sched_getaffinity(0))

# An input that passes one of these is a finding. The time is by the wall, so it is generous.
LIMITS = ["-timeout=60", "-rss_limit_mb=3072", "-malloc_limit_mb=1024", "-max_len=4096"]


def configure(build: Path, *options: str) -> None:
    """Sets up a Clang build that is quick to compile."""
    if not (build / "build.ninja").exists():
        compilers = {"CC": "ccache clang-22", "CXX": "ccache clang++-22"}
        common = ["-Doptimization=1", "-Dtests=false", "-Dmpi=disabled", "-Db_lundef=false"]
        command = ["meson", "setup", str(build), str(SOURCE.parent), *common, *options]
        subprocess.run(command, env=os.environ | compilers, stdout=sys.stderr, check=True)
    compile_targets(build, ["build.ninja"], 1)


def compile_targets(build: Path, targets: list[str], jobs: int) -> None:
    subprocess.run(["ninja", "-C", build, f"-j{jobs}", *targets], stdout=sys.stderr, check=True)


def build_programs(names: list[str], jobs: int) -> None:
    configure(BUILD, "-Dfuzz=true")
    compile_targets(BUILD, [f"fuzz/{name}" for name in names], jobs)


def cpu_seconds(pid: int) -> float:
    fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def run_target(target: str, arguments: list[str], seconds: float = float("inf")) -> bool:
    """Whether it found nothing. libFuzzer's own limit is by the wall, which load would shorten."""
    findings = BUILD / "findings"
    findings.mkdir(exist_ok=True)
    command = [str(BUILD / "fuzz" / target), *LIMITS, f"-artifact_prefix={findings}/{target}-"]
    environment = {"UBSAN_OPTIONS": "print_stacktrace=1"} | dict(os.environ)
    with subprocess.Popen(command + arguments, env=environment) as process:
        while True:
            try:
                return process.wait(timeout=0.5) == 0
            except subprocess.TimeoutExpired:
                if cpu_seconds(process.pid) >= seconds:
                    process.send_signal(signal.SIGUSR1)  # It stops after the present input.


def replay(target: str) -> bool:
    return run_target(target, ["-runs=0", str(SOURCE / "corpus" / target)])


def fuzz(target: str, corpus: Path, seconds: float, options: list[str]) -> bool:
    """New inputs go to `corpus`, and never among the seeds."""
    corpus.mkdir(parents=True, exist_ok=True)
    dictionary = SOURCE / f"{target}.dict"
    arguments = [f"-dict={dictionary}"] if dictionary.exists() else []
    arguments += ["-print_final_stats=1", "-entropic_scale_per_exec_time=1", *options]
    arguments += [str(corpus), str(SOURCE / "corpus" / target)]
    return run_target(target, arguments, seconds)


def main() -> int:
    parser = argparse.ArgumentParser(prog="./dev fuzz", description=__doc__)
    parser.add_argument("targets", nargs="*", metavar="TARGET", help="by default, all")
    parser.add_argument("--seconds", type=float, default=60, help="for each; 0 only replays")
    parser.add_argument("--seed", type=int, default=0, help="0 draws one")
    parser.add_argument("--coverage", action="store_true", help="list each function's coverage")
    parser.add_argument("--jobs", type=int, default=CORE_COUNT, help="compilers")
    arguments = parser.parse_args()

    targets = arguments.targets or TARGETS
    if unknown := set(targets) - set(TARGETS):
        parser.error(f"no target is called {min(unknown)}; there are {', '.join(TARGETS)}")
    build_programs(targets, arguments.jobs)

    options = [f"-seed={arguments.seed}", f"-print_coverage={int(arguments.coverage)}"]
    failed = []
    for target in targets:
        passed = replay(target)
        if passed and arguments.seconds > 0:
            passed = fuzz(target, BUILD / "corpus" / target, arguments.seconds, options)
        if not passed:
            failed.append(target)
    for target in failed:
        print(f"{target} failed. To repeat it: {BUILD}/fuzz/{target} {BUILD}/findings/FILE")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
