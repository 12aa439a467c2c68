"""How many oscillators the data hold, and which."""

import math
from collections.abc import Iterator

import numpy as np
from matplotlib.axes import Axes

from .files import Tree
from .fit import OSCILLATORS, Fit
from .names import SUBSCRIPTS, formatted
from .page import Table
from .style import BLUE, SKY, Plate, new_figure

_BARS = (("probability", "present", SKY), ("detectable_probability", "detectable", BLUE))
_BAR_WIDTH = 0.4


def _counts(fit: Fit) -> dict[str, Tree]:
    found = fit.ours.trees("evidence/counts") if "evidence" in fit.ours else []
    return {str(count): hypothesis for count, hypothesis in enumerate(found)}


def _oscillators(fit: Fit) -> dict[str, Tree]:
    found = fit.ours["evidence/oscillators"]
    return {name: found[name] for name in OSCILLATORS if name in found}


def _draw_bars(axes: Axes, hypotheses: list[Tree], labels: list[str]) -> None:
    places = np.arange(len(hypotheses))
    for index, (key, label, colour) in enumerate(_BARS):
        heights = [hypothesis.number(key) for hypothesis in hypotheses]
        x = places + (index - 0.5) * _BAR_WIDTH
        axes.bar(x, np.nan_to_num(heights), _BAR_WIDTH, color=colour, label=label, gid=key)
        for unknown in x[np.isnan(heights)]:
            axes.text(unknown, 0.02, "?", ha="center")
    axes.set_xticks(places, labels)
    axes.tick_params(axis="x", length=0)


def evidence_plates(fit: Fit) -> Iterator[Plate]:
    counts, oscillators = _counts(fit), _oscillators(fit)
    if len(oscillators) < 2:
        return
    figure = new_figure(2.9)
    by_count, by_name = figure.subplots(1, 2, sharey=True)
    _draw_bars(by_count, list(counts.values()), list(counts))
    _draw_bars(
        by_name, list(oscillators.values()), [f"$f_{{{SUBSCRIPTS[n]}}}$" for n in oscillators]
    )
    by_count.set(xlabel="number of oscillators", ylabel="probability", ylim=(0, 1.03))
    by_name.set_xlabel("oscillator")
    figure.align_xlabels()
    figure.legend(*by_name.get_legend_handles_labels(), loc="outside lower center", ncols=2)
    caption = (
        "The prior lets an oscillator be too weak to see, so the data seldom rule one out. "
        "“Detectable” counts only those with an SNR of 3 or more. "
        "A “?” in the tables needs the further fits of --fit-subsets."
    )
    yield Plate("evidence", "Which oscillators are there", caption, figure)


def _row(name: str, hypothesis: Tree) -> list[str]:
    value, error, limit = (
        hypothesis.number(f"log_bayes_factor{ending}") for ending in ("", "_error", "_limit")
    )
    if math.isfinite(value):
        evidence = f"{value:.2f} ± {error:.2f}"
    else:
        evidence = f"< {math.ceil(10 * limit) / 10:.1f}" if math.isfinite(limit) else "?"
    return [name, evidence, *(formatted(hypothesis.number(key), "{:.2f}") for key, _, _ in _BARS)]


def evidence_tables(fit: Fit) -> Iterator[Table]:
    for title, first, hypotheses in (
        ("Evidence against noise", "oscillators", _counts(fit)),
        ("Evidence for each oscillator", "oscillator", _oscillators(fit)),
    ):
        if hypotheses:
            headings = [first, "ln B", *(label for _, label, _ in _BARS)]
            yield Table(title, headings, [_row(*item) for item in hypotheses.items()])
