"""sanitize.py REPORTS: what `./dev check` runs under ASan and UBSan, reporting to that folder."""

import subprocess
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path
from xml.etree import ElementTree

import run

FUZZ_SECONDS = 5
SELFTEST = "--gtest_filter=Selftest.*"


def fuzz_briefly(target: str) -> bool:
    with tempfile.TemporaryDirectory() as corpus:
        return run.fuzz(target, Path(corpus), FUZZ_SECONDS, ["-seed=1", "-verbosity=0"])


def run_tests(program: Path, reports: Path, *options: str) -> bool:
    report = f"--gtest_output=xml:{reports / program.name}.xml"
    return subprocess.run([str(program), report, "--gtest_brief=1", *options]).returncode == 0


def main(reports: Path) -> int:
    reports.mkdir(parents=True, exist_ok=True)
    suite = ElementTree.Element("testsuite")

    def check(name: str, passes: Callable[[], bool]) -> None:
        case = ElementTree.SubElement(suite, "testcase", name=name)
        try:
            if passes():
                return
        except (subprocess.CalledProcessError, OSError) as failure:
            print(failure)
        print(f"FAILED: {name}", flush=True)
        ElementTree.SubElement(case, "failure")

    def build() -> bool:
        run.build_programs([*run.TARGETS, "sweep_test"], run.CORE_COUNT)
        return True

    check("building with ASan and UBSan", build)
    for target in run.TARGETS:
        check(f"replaying {target}", partial(run.replay, target))
        check(f"fuzzing {target}", partial(fuzz_briefly, target))
    check("selftest", partial(run_tests, run.BUILD / "fuzz/sweep_test", reports, SELFTEST))
    ElementTree.ElementTree(suite).write(reports / "checks.xml")
    return 0 if suite.find("testcase/failure") is None else 1


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1])))
