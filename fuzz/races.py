"""Builds the threaded tests with ThreadSanitizer, and runs them."""

import subprocess
import sys

import run

BUILD = run.BUILD.with_name("tsan")


def main() -> int:
    # One instruction set shows the same races as all, and compiles sooner.
    flags = "-Dcpp_args=-gline-tables-only -DHWY_COMPILE_ONLY_STATIC"
    run.configure(BUILD, "-Db_sanitize=thread", flags)
    run.compile_targets(BUILD, ["fuzz/threads_test"], run.CORE_COUNT)
    return subprocess.run([BUILD / "fuzz/threads_test"]).returncode


if __name__ == "__main__":
    sys.exit(main())
