"""A campaign's folder, as docs/campaigns.md describes it."""

import csv
import re
from dataclasses import dataclass
from pathlib import Path

from .files import InputError, Tree, check_format, read_tree

STATISTICS_NAME, TABLE_NAME = "statistics.json", "fits.csv"
FORMAT_VERSION = 1


@dataclass
class Message:
    status: str
    first_fit: str
    text: str
    """As that fit has it."""
    count: int = 0


class Campaign:
    """From its folder, or from either file there."""

    def __init__(self, path: str | Path) -> None:
        self.folder = Path(path) if Path(path).is_dir() else Path(path).parent
        self.top = read_tree(self.folder / STATISTICS_NAME)
        if "status_counts" not in self.top:
            raise self.top.fault("status_counts", "there, as in a campaign's statistics")
        check_format(self.top, FORMAT_VERSION)
        self.groups, self.by_snr = self.top.trees("groups"), self.top.trees("by_snr")

    def count(self, status: str) -> float:
        return self.top.number(f"status_counts/{status}")

    @property
    def caveat(self) -> str:
        """What every figure must say, or nothing."""
        words = ["APPROXIMATE"] if self.count("approximate") > 0 else []
        total = self.top.number("fit_count")
        if (lacking := total - self.count("converged") - self.count("approximate")) > 0:
            words.append(f"WITHOUT {lacking:.0f} OF {total:.0f} FITS")
        return ", ".join(words)

    def messages(self) -> list[Message]:
        """One for each kind, whatever its numbers are, if the table is there."""
        path = self.folder / TABLE_NAME
        kinds: dict[tuple[str, str], Message] = {}
        try:
            with path.open(newline="", encoding="utf-8-sig", errors="replace") as file:
                for row in csv.DictReader(file, restval=""):
                    # The table guards spreadsheets with an apostrophe.
                    for text in filter(None, row["message"].removeprefix("'").split(" | ")):
                        kind = row["status"], re.sub(r"[\d.]+", "", text)
                        kinds.setdefault(kind, Message(row["status"], row["fit"], text)).count += 1
        except FileNotFoundError:
            return []
        except (OSError, KeyError, csv.Error) as error:
            expected = "expected a table with the columns fit, status and message"
            raise InputError(f"{path}: {expected} ({error})") from None
        return list(kinds.values())


def waveform_of(group: Tree) -> str:
    return group.text("waveform") if "waveform" in group else "built-in model"


def snr_of(group: Tree) -> str:
    return f"{group.number('snr'):g}" if "snr" in group else "own"
