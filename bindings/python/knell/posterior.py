"""What a run gives."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from knell._arrays import Array

STATISTIC_NAMES = ("log_likelihood", "log_prior")


@dataclass(frozen=True)
class Summary:
    verdict: Literal["converged", "call-limit", "evidence-disagrees", "approximate", "flow-failed"]
    generations: int
    likelihood_calls: int
    log_evidence: float
    """Of a likelihood ratio, as for the built-in models, that is the log Bayes factor."""
    log_evidence_error: float
    annealing_log_evidence: float
    """A second, rougher estimate."""
    effective_draws: float
    """The least among the parameters and ln L."""
    jump_acceptance: float


class Posterior(Mapping[str, Array]):
    """Draws of equal weight, by column: the parameters, ln L, ln prior and what a model derives.

    `table` has a row for each draw, and `pandas.DataFrame(dict(posterior))` makes a data frame.
    """

    def __init__(self, names: Sequence[str], table: Array, summary: Summary) -> None:
        self.table: Array = table
        self.summary = summary
        self._columns: dict[str, Array] = dict(zip(names, table.T, strict=True))

    @property
    def points(self) -> Array:
        """The table's parameters alone."""
        return self.table[:, : list(self).index(STATISTIC_NAMES[0])]

    def __getitem__(self, name: str) -> Array:
        return self._columns[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._columns)

    def __len__(self) -> int:
        return len(self._columns)

    def __repr__(self) -> str:
        summary = self.summary
        return (
            f"<Posterior, {summary.verdict}: {len(self.table)} draws of {', '.join(self)}; "
            f"ln Z = {summary.log_evidence:.3f} +- {summary.log_evidence_error:.3f}>"
        )
