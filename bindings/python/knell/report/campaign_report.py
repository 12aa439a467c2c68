"""What the page of a campaign holds."""

from .campaign import Campaign, snr_of, waveform_of
from .campaign_figures import campaign_plates
from .files import Tree
from .names import MODELS, formatted
from .page import Report, Table
from .style import stamp, styled

_MAX_GROUPS, _MAX_MESSAGES = 300, 6
_LEFT_OUT = {"unconverged": "did not converge", "failed": "failed", "missing": "have not been run"}
_COLUMNS = {
    "fits used": ("used_count", "{:.0f}"),
    "ln B": ("log_bayes_factor/median", "{:.1f}"),
    "ln B > 5": ("detection_count", "{:.0f}"),
    "fitting factor": ("fitting_factor/median", "{:.4f}"),
    "peak's σ": ("quantities/spectral_peak/relative_sigma/median", "{:.2%}"),  # noqa: RUF001
    "chirp mass's σ": ("quantities/chirp_mass/relative_sigma/median", "{:.3%}"),  # noqa: RUF001
}


def _group_table(title: str, groups: list[Tree], *, by_waveform: bool) -> Table:
    columns = {k: v for k, v in _COLUMNS.items() if any(v[0] in group for group in groups)}
    rows = [
        ([waveform_of(group)] if by_waveform else [])
        + [snr_of(group), *(formatted(group.number(path), form) for path, form in columns.values())]
        for group in groups[:_MAX_GROUPS]
    ]
    if len(groups) > _MAX_GROUPS:
        title += f", the first {_MAX_GROUPS} of {len(groups)}"
    return Table(title, [*(["waveform"] if by_waveform else []), "SNR", *columns], rows)


def _alarms(campaign: Campaign) -> list[str]:
    total = campaign.top.number("fit_count")
    alarms = [
        f"{campaign.count(status):.0f} of {total:.0f} fits {words}, and are left out."
        for status, words in _LEFT_OUT.items()
        if campaign.count(status) > 0
    ]
    if campaign.count("approximate") > 0:
        alarms.append("Approximate: these are a trained flow's draws, uncorrected.")
    return alarms


def _warnings(campaign: Campaign) -> list[str]:
    # Why fits failed matters more than what those that converged were warned of.
    messages = sorted(
        campaign.messages(), key=lambda one: (one.status not in _LEFT_OUT, -one.count)
    )
    shown = []
    for one in messages[:_MAX_MESSAGES]:
        others = f" and {one.count - 1} more" if one.count > 1 else ""
        shown.append(f"fit {one.first_fit}{others} ({one.status}): {one.text}")
    if rest := messages[_MAX_MESSAGES:]:
        shown.append(f"fits.csv has {len(rest)} more kinds of message")
    return shown


@styled
def report_campaign(campaign: Campaign) -> Report:
    top, model = campaign.top, campaign.top.text("model")
    report = Report(
        title=top.text("label"),
        subtitle=f"Campaign · {MODELS.get(model, model)} · knell {top.text('version')}",
        plates=list(campaign_plates(campaign)),
        alarms=_alarms(campaign),
        warnings=_warnings(campaign),
        headlines={"Fits": f"{top.number('fit_count'):.0f}"},
        tables=[_group_table("Medians by SNR", campaign.by_snr, by_waveform=False)],
    )
    for status in top["status_counts"]:
        if campaign.count(status) > 0:
            report.headlines[status.capitalize()] = f"{campaign.count(status):.0f}"
    if "pp" in top:
        report.headlines["Combined p-value"] = f"{top.number('pp/combined_p_value'):.2g}"
    if any("waveform" in group for group in campaign.groups):
        report.tables.append(_group_table("Medians by waveform", campaign.groups, by_waveform=True))
    stamp(report.plates, campaign.caveat)
    return report
