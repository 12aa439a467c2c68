"""Checks the self-test's recorded hashes on other builds of libknell, for `./dev determinism`."""

import argparse
import json
import os
import re
import shlex
import subprocess
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path

from toolchains import ARM, LIBRARY, LINKED, ROOT, Failure, Toolchain, output_of

UNOPTIMISED = ("-Doptimization=0",)
TOOLCHAINS = {
    "gcc": Toolchain("g++"),
    "gcc-debug": Toolchain("g++", UNOPTIMISED),
    "gcc-native": Toolchain("g++", ("-Dcpp_args=-march=native",)),
    "clang": Toolchain("clang++"),
    "clang-debug": Toolchain("clang++", UNOPTIMISED),
    # GCC warns of a NEON vector that `{}` was wrongly trusted to zero.
    "aarch64": Toolchain(f"{ARM}-g++", ("-Dwerror=true",)),
}
CONFIGURATIONS = [*TOOLCHAINS, "glibc", "planted", "fuzz"]
GCC = TOOLCHAINS["gcc"]

# IEEE 754 or C leaves these no freedom in any bit.
EXACT = re.compile(r"(sqrt|floor|ceil|trunc|l{0,2}round|fmod|frexp|ldexp|fabs|copysign)f?")
# What glibc picks from: AVX2 with FMA, plain AVX, and SSE2.
GLIBC_VARIANTS = ("-AVX512F,-AVX512VL", "-AVX512F,-AVX2,-FMA", "-AVX512F,-AVX2,-FMA,-AVX,-SSE4_1")

PLANTED_FILE = ROOT / "lib/math/statistics.cpp"
FORWARD_SUM = "std::accumulate(values.begin(), values.end(), 0.0)"
BACKWARD_SUM = "std::accumulate(values.rbegin(), values.rend(), 0.0)"

GOLDEN_FILE = ROOT / "capi/selftest/golden.inc"
GOLDEN_HEADER = """\
// Written by `./dev golden`. These record what this release computes, so that other builds and
// machines can be held to the same bytes. They do not show that it is right: the tests do that.
"""


def folder_for(build: Path, name: str) -> Path:
    folder = build / "determinism" / name
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def agreement(report: str) -> str:
    return "the same bytes on " + " and ".join(re.findall(r"SIMD target (\w+)", report))


def check_toolchain(build: Path, name: str) -> str:
    toolchain, folder = TOOLCHAINS[name], folder_for(build, name)
    library = build / LIBRARY if toolchain is GCC else toolchain.compile(build, folder)
    imports = toolchain.libm_imports(library)
    inexact = sorted(symbol for symbol in imports if not EXACT.fullmatch(symbol))
    if inexact:
        raise Failure(f"libknell imports from libm: {', '.join(inexact)}")
    return agreement(output_of(*toolchain.link(build, folder / "selftest", library)))


def check_glibc(build: Path) -> str:
    command = GCC.link(build, folder_for(build, "glibc") / "selftest", build / LIBRARY)
    for hidden in GLIBC_VARIANTS:
        report = output_of(*command, GLIBC_TUNABLES=f"glibc.cpu.hwcaps={hidden}")
    return f"{agreement(report)}, with each of {len(GLIBC_VARIANTS)} sets of features hidden"


def compile_like(build: Path, original: Path, source: Path) -> Path:
    """Compiles `source` with the flags that the build has for `original`."""
    entries = json.loads((build / "compile_commands.json").read_text())
    words = next(shlex.split(e["command"]) for e in entries if original.samefile(build / e["file"]))
    target = source.with_suffix(".o")
    output_of(*words[: words.index("-MD")], "-c", source, "-o", target, cwd=build)
    return target


def check_planted(build: Path) -> str:
    """One sum is taken backwards, in an object that the linker prefers to the library's."""
    folder, text = folder_for(build, "planted"), PLANTED_FILE.read_text()
    if text.count(FORWARD_SUM) != 1:
        raise Failure(f"{PLANTED_FILE} no longer has the sum that is to be reordered")
    source = folder / PLANTED_FILE.name
    source.write_text(text.replace(FORWARD_SUM, BACKWARD_SUM))
    planted = compile_like(build, PLANTED_FILE, source)
    command = GCC.link(build, folder / "selftest", planted, build / LIBRARY)
    done = subprocess.run(command, capture_output=True, text=True)
    # Checks that never take that sum must still pass, or the failure has another cause.
    found = re.search(r"the recorded bytes for: (.*)", done.stdout)
    if done.returncode != 1 or not found or "  ok\n" not in done.stdout:
        raise Failure(f"the reordered sum was not found:\n{done.stdout}{done.stderr}")
    return f"a reordered sum is found, by: {found[1]}"


def check_fuzz(build: Path, runs: int) -> str:
    """The fuzz target on the library as it is shipped, where it is far faster than under ASan."""
    folder = folder_for(build, "fuzz")
    program, corpus = folder / "determinism", folder / "corpus"
    corpus.mkdir(exist_ok=True)
    sources = sorted((ROOT / "fuzz/determinism").glob("*.cpp"))
    flags = ["-std=c++20", "-fsanitize=fuzzer", f"-I{ROOT}", *LINKED]
    output_of("clang++-22", "-o", program, *sources, build / LIBRARY, *flags)
    options = [f"-runs={runs}", "-max_len=80", "-len_control=0", f"-artifact_prefix={folder}/"]
    output_of(program, *options, corpus, ROOT / "fuzz/corpus/determinism")
    return f"the same bytes for each of {runs} drawn problems"


def record(build: Path) -> None:
    command = GCC.link(build, folder_for(build, "gcc") / "selftest", build / LIBRARY)
    done = subprocess.run(command, capture_output=True, text=True)
    rows = re.findall(r"^(\S.*?) +([0-9a-f]{16})  ", done.stdout, re.MULTILINE)
    hashes = dict(rows)
    verdicts = re.findall("the recorded bytes", done.stdout)
    if len(verdicts) != done.stdout.count("SIMD target") or not rows:
        sys.exit(f"{done.stdout}{done.stderr}The self-test did not finish. Nothing is recorded.")
    if len(set(rows)) != len(hashes):
        sys.exit(f"{done.stdout}The SIMD targets disagree. Nothing is recorded.")
    lines = "".join(f'{{"{name}", "{value}"}},\n' for name, value in hashes.items())
    changed = [name for name, value in hashes.items() if value not in GOLDEN_FILE.read_text()]
    if GOLDEN_FILE.read_text() != GOLDEN_HEADER + lines:
        GOLDEN_FILE.write_text(GOLDEN_HEADER + lines)
    print(f"Recorded {len(hashes)} hashes. Changed: {', '.join(changed) or 'none'}")


def cpu_seconds() -> float:
    return os.times().children_user + os.times().children_system


def passes(build: Path, name: str, runs: int) -> bool:
    start = cpu_seconds()
    special: dict[str, Callable[[Path], str]] = {
        "glibc": check_glibc,
        "planted": check_planted,
        "fuzz": partial(check_fuzz, runs=runs),
    }
    try:
        outcome = special[name](build) if name in special else check_toolchain(build, name)
    except (Failure, OSError) as failure:
        print(f"{name}: FAILED\n{failure}", flush=True)
        return False
    print(f"{name}: {outcome} ({cpu_seconds() - start:.0f} CPU seconds)", flush=True)
    return True


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help=f"the build folder, with its {LIBRARY} made")
    parser.add_argument("names", nargs="*", help=f"of {', '.join(CONFIGURATIONS)}. Default: all")
    parser.add_argument("--record", action="store_true", help="record that build's hashes instead")
    parser.add_argument("--runs", type=int, default=500, help="the problems that `fuzz` draws")
    arguments = parser.parse_intermixed_args()
    build = arguments.build.resolve()
    for name in set(arguments.names) - set(CONFIGURATIONS):
        parser.error(f"no configuration is called {name}; there are {', '.join(CONFIGURATIONS)}")
    if arguments.record:
        record(build)
        return
    outcomes = [passes(build, name, arguments.runs) for name in arguments.names or CONFIGURATIONS]
    sys.exit(0 if all(outcomes) else 1)


if __name__ == "__main__":
    main()
