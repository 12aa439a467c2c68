"""Builds knell with Clang's coverage, runs the tests, and counts the lines that they ran."""

import argparse
import json
import os
import shutil
import subprocess
import sys
from collections import Counter
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
FOLDERS = ("lib", "capi")
LEAST_PERCENT = 90
LLVM_VERSION = 22
# A byte for each region, in a file that all processes map. So loops stay fast, threads cannot lose
# a mark, and a process that a test kills counts too. Clang does not count what a system header
# includes, and Highway's foreach_target.h includes each kernel for all SIMD targets but one.
FLAGS = (
    "-fprofile-instr-generate -fprofile-continuous -fcoverage-mapping"
    " -mllvm -enable-single-byte-coverage --no-system-header-prefix=hwy/foreach_target.h"
)

Lines = dict[str, dict[int, bool]]  # For each file and line of code, whether it ran.


def configure(build: Path) -> None:
    tools = {"CC": f"ccache clang-{LLVM_VERSION}", "CXX": f"ccache clang++-{LLVM_VERSION}"}
    tools["LLVM_PROFILE_FILE"] = str(build / "setup.profraw")  # Meson runs a trial program.
    options = [
        *("-Doptimization=2", "-Ddebug=false", f"-Dpython={sys.executable}"),
        *(f"-Dcpp_args={FLAGS}", "-Dcpp_link_args=-fprofile-instr-generate"),
    ]
    subprocess.run(["meson", "setup", build, ROOT, *options], env=os.environ | tools, check=True)


def default_tests(build: Path) -> list[str]:
    """Those that have a folder of their own in tests/. The bindings build their own libraries."""
    tests = json.loads(subprocess.check_output(["meson", "introspect", "--tests", build]))
    return [test["name"] for test in tests if (ROOT / "tests" / test["name"]).is_dir()]


def run_tests(build: Path, names: list[str]) -> bool:
    profiles = {"LLVM_PROFILE_FILE": str(build / "profiles/%c%m.profraw")}
    command = ["meson", "test", "-C", str(build), "--print-errorlogs", *names]
    return subprocess.run(command, env=os.environ | profiles).returncode == 0


def export(build: Path) -> str:
    """In LCOV's format, where a kernel's line has run if it did for any SIMD target."""
    merged = build / "merged.profdata"
    profiles = sorted(build.glob("profiles/*.profraw"))
    subprocess.run([f"llvm-profdata-{LLVM_VERSION}", "merge", "-o", merged, *profiles], check=True)
    programs = [build / "capi/libknell.so", build / "capi/io/libknell-io.so"]
    programs += sorted(build.glob("tests/*_test"))
    command = [f"llvm-cov-{LLVM_VERSION}", "export", "-format=lcov", f"-instr-profile={merged}"]
    command += [f"-object={program}" for program in programs]
    return subprocess.check_output([*command, "-skip-functions", "-skip-branches"], text=True)


def read_lcov(text: str, root: Path) -> Lines:
    lines: Lines = {}
    current: dict[int, bool] = {}
    for key, _, value in (record.partition(":") for record in text.splitlines()):
        if key == "SF":
            path = Path(os.path.relpath(value, root))
            current = lines.setdefault(path.as_posix(), {}) if path.parts[0] in FOLDERS else {}
        elif key == "DA":
            number, count = map(int, value.split(",")[:2])
            current[number] = current.get(number, False) or count > 0
    return lines


def count_by_folder(lines: Lines) -> dict[str, tuple[int, int]]:
    """The lines that ran, and all lines, of each folder with its subfolders."""
    ran: Counter[str] = Counter()
    total: Counter[str] = Counter()
    for path, marks in lines.items():
        for folder in Path(path).parents[:-1]:
            ran[folder.as_posix()] += sum(marks.values())
            total[folder.as_posix()] += len(marks)
    return {folder: (ran[folder], total[folder]) for folder in sorted(+total)}


def find_faults(lines: Lines, root: Path) -> list[str]:
    sources = (path for folder in FOLDERS for path in (root / folder).rglob("*.cpp"))
    names = sorted(path.relative_to(root).as_posix() for path in sources)
    faults = [
        f"{name} is in no program, so it is not counted" for name in names if name not in lines
    ]
    for folder, (ran, total) in count_by_folder(lines).items():
        if folder in FOLDERS and 100 * ran < LEAST_PERCENT * total:
            faults.append(f"the coverage of {folder} is under {LEAST_PERCENT}%")
    return faults


def report(build: Path) -> list[str]:
    lines = read_lcov(export(build), ROOT)
    for folder, (ran, total) in count_by_folder(lines).items():
        label = "  " * folder.count("/") + folder
        print(f"{label:22}{100 * ran / total:6.1f}% of {total:5} lines")
    with (build / "missed.txt").open("w") as missed:
        for path, marks in sorted(lines.items()):
            for number, text in enumerate((ROOT / path).read_text("utf-8").splitlines(), 1):
                if marks.get(number) is False:
                    print(f"{path}:{number}: {text}", file=missed)
    print(f"The lines that did not run are in {missed.name}")
    return find_faults(lines, ROOT)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path)
    parser.add_argument("names", nargs="*", help="tests to add to the last run's lines")
    arguments = parser.parse_args()
    build = arguments.build.resolve()
    if not (build / "build.ninja").exists():
        configure(build)
    if not arguments.names:
        shutil.rmtree(build / "profiles", ignore_errors=True)
    passed = run_tests(build, arguments.names or default_tests(build))
    faults = report(build) + ([] if passed else ["a test failed"])
    sys.exit("\n".join(faults) or None)


if __name__ == "__main__":
    main()
