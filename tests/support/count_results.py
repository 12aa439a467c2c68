"""count_results.py BUILD_DIR: totals the cases of the last `meson test` and fuzz/sanitize.py."""

import json
import sys
from collections import Counter
from pathlib import Path
from xml.etree import ElementTree


def outcome(case: ElementTree.Element) -> str:
    if case.find("failure") is not None or case.find("error") is not None:
        return "failed"
    return "passed" if case.find("skipped") is None else "skipped"


def count_program(result: str, report: Path) -> Counter[str]:
    """A program with no report, or one that failed outside its cases, counts as one case."""
    overall = {"OK": "passed", "SKIP": "skipped"}.get(result, "failed")
    if not report.exists():
        return Counter([overall])
    counts = Counter(map(outcome, ElementTree.parse(report).iter("testcase")))
    if overall == "failed":
        counts["failed"] = max(counts["failed"], 1)
    return counts


def main(build: Path) -> None:
    total: Counter[str] = Counter()
    for line in (build / "meson-logs/testlog.json").read_text().splitlines():
        test = json.loads(line)
        total += count_program(test["result"], build / "tests/reports" / f"{test['name']}.xml")
    for report in (build / "tests/reports/sanitizers").glob("*.xml"):
        total += count_program("OK", report)
    print(f"{total['passed']} passed, {total['failed']} failed, {total['skipped']} skipped")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
