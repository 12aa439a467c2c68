"""layers.py ROOT: checks the includes of the C and C++ sources against docs/architecture.md."""

import re
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

PAGE = "docs/architecture.md"
FOLDERS = ("lib", "capi", "bindings")
SUFFIXES = (".c", ".h", ".cpp", ".hpp", ".inc")
PUBLIC_HEADER = "capi/include/knell.h"
INCLUDE = re.compile(r'\s*#\s*include\s*["<]([^">]+)[">]')


@dataclass(frozen=True)
class Include:
    source: str
    line: int
    name: str
    target: str | None  # The project's own file, from the root. None for an outside header.


def table_rows(page: str, first_heading: str) -> list[list[list[str]]]:
    """For each row of a table, the words that each cell has in backquotes."""
    rows = page.partition(f"\n| {first_heading} |")[2].partition("\n\n")[0].splitlines()[2:]
    if not rows:
        sys.exit(f"{PAGE}: expected a table whose first column is '{first_heading}'")
    return [[re.findall("`([^`]+)`", cell) for cell in row.split("|")[1:-1]] for row in rows]


def is_within(path: str, place: str) -> bool:
    return f"{path}/".startswith(place.rstrip("/") + "/")


class Rules:
    def __init__(self, page: str) -> None:
        layers = [row[0] for row in table_rows(page, "Folder")]
        self.depths = {folder: depth for depth, row in enumerate(layers) for folder in row}
        self.places = {header: row[1] for row in table_rows(page, "Headers") for header in row[0]}

    def layer_of(self, path: str) -> str | None:
        return max((f for f in self.depths if is_within(path, f)), key=len, default=None)

    def fault_of(self, include: Include) -> str | None:
        if include.target is None:
            return self.outside_fault(include.source, include.name)
        return self.own_fault(include.source, include.target)

    def outside_fault(self, source: str, name: str) -> str | None:
        for header, places in self.places.items():
            if is_within(name, header):
                is_allowed = any(is_within(source, place) for place in places)
                return None if is_allowed else f"it is only for {', '.join(places)}"
        is_standard = re.fullmatch(r"\w+", name)
        if is_within(source, "lib") and not is_standard:
            return "lib takes no header of the system, or of a library that the page lacks"
        return None

    def own_fault(self, source: str, target: str) -> str | None:
        if is_within(source, "bindings"):
            is_own = Path(target).parts[:2] == Path(source).parts[:2]
            return None if is_own or target == PUBLIC_HEADER else "a binding uses knell.h alone"
        upper, lower = self.layer_of(source), self.layer_of(target)
        if upper is None or upper == lower:
            return None
        if lower is None or self.depths[lower] <= self.depths[upper]:
            return f"{lower or target} is not below {upper}"
        return None


def resolve(root: Path, source: Path, name: str) -> str | None:
    for folder in (source.parent, root, (root / PUBLIC_HEADER).parent):
        path = (folder / name).resolve()
        if path.is_file() and path.is_relative_to(root):
            return path.relative_to(root).as_posix()
    return None


def includes_of(root: Path, source: str) -> Iterator[Include]:
    for number, line in enumerate((root / source).read_text("utf-8").splitlines(), 1):
        if found := INCLUDE.match(line):
            yield Include(source, number, found[1], resolve(root, root / source, found[1]))


def find_cycle(includes: list[Include]) -> list[str]:
    files: TopologicalSorter[str] = TopologicalSorter()
    for include in includes:
        if include.target is not None:
            files.add(include.source, include.target)
    try:
        files.prepare()
    except CycleError as cycle:
        return list(reversed(cycle.args[1]))
    return []


def find_faults(root: Path) -> Iterator[str]:
    root = root.resolve()
    rules = Rules((root / PAGE).read_text("utf-8"))
    paths = sorted(path for folder in FOLDERS for path in (root / folder).rglob("*"))
    sources = [path.relative_to(root).as_posix() for path in paths if path.suffix in SUFFIXES]
    includes = [include for source in sources for include in includes_of(root, source)]
    yield from (f"{PAGE}: there is no {f}" for f in rules.depths if not (root / f).is_dir())
    yield from (f"{s}: {PAGE} has no layer for it" for s in sources if not rules.layer_of(s))
    for include in includes:
        if fault := rules.fault_of(include):
            yield f"{include.source}:{include.line}: {include.name}: {fault}; see {PAGE}"
    if cycle := find_cycle(includes):
        yield "these files include one another: " + " -> ".join(cycle)


if __name__ == "__main__":
    sys.exit("\n".join(find_faults(Path(sys.argv[1]))) or None)
