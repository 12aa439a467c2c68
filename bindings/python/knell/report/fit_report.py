"""What the page of one fit holds."""

import math
from collections.abc import Sequence

from .corners import corner_plates
from .diagnostics import diagnostic_plates
from .evidence import evidence_plates, evidence_tables
from .fit import Fit
from .names import MODELS, decimals_of, quantity
from .page import Report, Table
from .postmerger import postmerger_plates
from .sky import sky_plates
from .style import stamp, styled

_UNFIT = "These draws and their evidence are not fit for use."
_ALARMS = {
    "approximate": "Approximate: these are a trained flow's draws, uncorrected, and they give no "
    "evidence. The method flow corrects them.",
    "call_limit": f"Not converged: the likelihood calls ran out. {_UNFIT}",
    "evidence_disagrees": "Not converged: the two estimates of the evidence disagree, so a mode "
    f"may be missing. {_UNFIT}",
}
_NOT_IN_TABLE = ("log_prior", "sky_mode", "spectral_type")
_HEADLINES = {
    "fitting_factor": ("Fitting factor", "{:.4f}"),
    "signal/snr": ("Injected SNR", "{:.1f}"),
    "snr": ("SNR", "{:.1f}"),
    "sky_area_90_deg2": ("90% sky area", "{:.4g} deg²"),
}
_DIAGNOSTICS = {
    "generations": "{:.0f}",
    "jump_acceptance": "{:.2f}",
    "annealing_log_bayes_factor": "{:.2f}",
    "search_snr": "{:.1f}",
    "residual_power": "{:.3f}",
    "fast_likelihood_error": "{:.2g}",
}


def _headlines(fit: Fit) -> dict[str, str]:
    found = {}
    if not fit.caveat:
        value, error = (fit.top.number(key) for key in ("log_bayes_factor", "log_evidence_err"))
        found["ln Bayes factor"] = f"{value:.2f} ± {error:.2f}"
    if fit.varies("spectral_peak"):
        lower, median, upper = fit.interval("spectral_peak")
        found["Spectral peak (90%)"] = f"{median:.0f} Hz ({lower:.0f} to {upper:.0f})"
    for path, (title, form) in _HEADLINES.items():
        if path in fit.ours:
            found[title] = form.format(fit.ours.number(path))
    if fit.verdict != "approximate":
        found["Effective draws"] = f"{fit.ours.number('effective_sample_size'):.0f}"
    return found


def _parameter_row(fit: Fit, name: str) -> list[str]:
    lower, median, upper = interval = fit.interval(name)
    d, unit, truth = decimals_of(interval), quantity(name).unit, fit.true_value(name)
    row = [f"{name} [{unit}]" if unit else name]
    if name in fit.fixed:
        row += [f"{median:.10g}", "fixed"]
    else:
        row += [f"{median:z.{d}f}", f"{lower:z.{d}f} to {upper:z.{d}f}"]
    if fit.truth:
        row.append("" if truth is None else f"{truth:z.{d}f}")
    return row


def _parameter_table(fit: Fit) -> Table:
    names = [name for name in fit.draws if name not in _NOT_IN_TABLE]
    rows = [_parameter_row(fit, name) for name in names if name in fit.ours["quantiles"]]
    headings = ["column", "median", "90% interval"] + (["true"] if fit.truth else [])
    return Table("Parameters", headings, rows)


def _sky_table(fit: Fit) -> Table:
    weights = enumerate(fit.ours.array("sky_mode_weights"))
    return Table("Sky modes", ["mode", "share"], [[str(k), f"{w:.1%}"] for k, w in weights])


def _spectral_type_table(fit: Fit) -> Table:
    types = fit.ours["spectral_types"]
    rows = [
        [name, *(f"{types[name].number(key):.2f}" for key in ("prior", "probability"))]
        for name in types
    ]
    return Table("Spectral types", ["type", "inspiral alone", "posterior"], rows)


def _run_table(fit: Fit) -> Table:
    rows = [
        ["verdict", fit.verdict.replace("_", " ")],
        ["method", fit.ours.text("case/sampler/method")],
        ["seed", fit.ours.text("seed")],
        ["draws", str(fit.draw_count)],
        ["likelihood calls", f"{fit.top.number('num_likelihood_evaluations'):.0f}"],
        ["wall time [s]", f"{fit.top.number('sampling_time'):.1f}"],
    ]
    for key, form in _DIAGNOSTICS.items():
        if math.isfinite(value := fit.ours.number(f"diagnostics/{key}")):
            rows.append(
                [key.replace("_", " ").replace("log bayes factor", "ln B"), form.format(value)]
            )
    return Table("The run", ["quantity", "value"], rows)


@styled
def report_fit(fit: Fit, parameters: Sequence[str] = ()) -> Report:
    """`parameters` names the columns of one corner plot, in place of the default ones."""
    corners = list(corner_plates(fit, parameters))
    source = [*postmerger_plates(fit), *sky_plates(fit)]
    plates = [*source[:1], *corners[:1], *source[1:], *corners[1:]]
    plates += [*evidence_plates(fit), *diagnostic_plates(fit)]
    model = MODELS.get(fit.model, fit.model)
    report = Report(
        title=fit.top.text("label"),
        subtitle=f"{model} · {fit.path.name} · knell {fit.ours.text('version')}",
        plates=plates,
        warnings=fit.ours.texts("advisories"),
        headlines=_headlines(fit),
        tables=[_parameter_table(fit)] if fit.draw_count else [],
    )
    if "sky_mode_weights" in fit.ours:
        report.tables.append(_sky_table(fit))
    if "spectral_types" in fit.ours:
        report.tables.append(_spectral_type_table(fit))
    report.tables += [*evidence_tables(fit), _run_table(fit)]
    if fit.caveat:
        report.alarms.append(_ALARMS.get(fit.verdict, f"Not converged: {fit.verdict}. {_UNFIT}"))
    stamp(plates, fit.caveat)
    return report
