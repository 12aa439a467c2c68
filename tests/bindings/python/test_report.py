"""What knell-report draws and writes, against the numbers in the files that it reads."""

import base64
import copy
import csv
import io
import json
import os
import re
import shutil
import tomllib
from html.parser import HTMLParser
from pathlib import Path

import h5py
import numpy as np
import pytest
from installed import COMMAND, code_blocks, run
from matplotlib.contour import ContourSet
from PIL import Image

from knell.report.campaign import Campaign
from knell.report.campaign_report import report_campaign
from knell.report.command import main
from knell.report.evidence import evidence_tables
from knell.report.fit import Fit
from knell.report.fit_report import report_fit
from knell.report.style import to_bytes

AWKWARD = '_<script>x</script> $\\nope$ & "é"'
QUICK = "\n[sampler]\nparticles = 256\neffective_draws = 1000\n"


def simulate(folder, *options):
    run(COMMAND, "simulate", "--out", folder, *options)
    case = folder / "case.toml"
    case.write_text(f"label = {json.dumps(AWKWARD)}\n{case.read_text()}{QUICK}")
    return case


class Drawn:
    """A result as plain JSON, beside its report."""

    def __init__(self, path, truth=None):
        self.path, self.result = path, json.loads(path.read_text())
        self.ours, self.draws = (
            self.result["meta_data"]["knell"],
            self.result["posterior"]["content"],
        )
        self.truth = truth and tomllib.loads(truth.read_text())["parameters"]
        self.report = report_fit(Fit(path, truth))
        self.figures = {plate.name: plate.figure for plate in self.report.plates}

    def changed(self, folder, change):
        result = copy.deepcopy(self.result)
        change(result)
        (folder / "changed.json").write_text(json.dumps(result))
        return folder / "changed.json"


@pytest.fixture(scope="module")
def remnant(tmp_path_factory):
    folder = tmp_path_factory.mktemp("remnant")
    # A phase at the prior's join must still be drawn as one peak.
    source = "--snr", 40, "--oscillators", "peak,spiral", "--set", "phase_peak=-3.14"
    case = simulate(folder, *source)
    run(COMMAND, "fit", case, "--signal", folder / "signal.txt", "--out", folder / "result.json")
    return Drawn(folder / "result.json", folder / "truth.toml")


@pytest.fixture(scope="module")
def merger(tmp_path_factory):
    folder = tmp_path_factory.mktemp("merger")
    run(COMMAND, "fit", simulate(folder, "--model", "mbhb"), "--out", folder / "result.json")
    return Drawn(folder / "result.json", folder / "truth.toml")


def artists(parent, gid):
    return parent.findobj(lambda artist: artist.get_gid() == gid)


def line(axes, gid):
    [found] = artists(axes, gid)
    return np.array(found.get_data(), float)


def assert_close(found, expected):
    np.testing.assert_allclose(found, expected, rtol=1e-9, atol=1e-9 * np.max(np.abs(expected)))


def assert_fills(axes, gid, x, lower, upper):
    vertices = artists(axes, gid)[0].get_paths()[0].vertices
    edges = [vertices[np.isclose(vertices[:, 0], one, 1e-12, 1e-12), 1] for one in x]
    assert_close([edge.min() for edge in edges], lower)
    assert_close([edge.max() for edge in edges], upper)


def panel(figure, x, y):
    [axes] = [axes for axes in figure.axes if axes.get_label() == f"{x},{y}"]
    return axes


def table(report, title):
    [found] = [table for table in report.tables if table.title == title]
    return {row[0]: row[1:] for row in found.rows}


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.elements, self.text = [], ""
        self.feed(Path(path).read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attributes):
        self.elements.append((tag, dict(attributes)))

    def handle_data(self, data):
        self.text += data + "\n"

    def attributes(self, name):
        return [attributes[name] for _, attributes in self.elements if name in attributes]


def test_the_spectrum_is_the_results(remnant):
    curves = remnant.ours["reconstruction"]
    hz = np.array(curves["frequency"])
    weight = 2 * np.sqrt(hz)
    total, parts = remnant.figures["spectrum"].axes
    bands = [(total, "total", curves["amplitude"])]
    bands += [(parts, name, curves["oscillators"][name]) for name in ("peak", "spiral")]
    for axes, name, band in bands:
        assert_close(line(axes, name)[0], hz / 1000)
        assert_close(line(axes, name)[1], weight * band["median"])
        assert_fills(
            axes, f"{name} band", hz / 1000, weight * band["lower"], weight * band["upper"]
        )
    assert_close(line(total, "injected")[1], weight * remnant.ours["signal"]["amplitude"])

    # The reader can tell the SNR from how far the signal stands above the noise.
    ratio = line(total, "injected")[1] / line(total, "noise")[1]
    assert np.sqrt(np.sum(ratio**2 * np.gradient(np.log(hz)))) == pytest.approx(40, rel=0.06)
    assert total.get_ylim()[0] < line(total, "noise")[1].min()
    assert total.get_ylim()[1] > line(total, "injected")[1].max()


@pytest.mark.parametrize(("name", "residual_hz"), [("peak", 302), ("spiral", 461), ("2m0", 362)])
def test_the_relations_have_the_papers_residuals(remnant, name, residual_hz):
    parts = remnant.figures["spectrum"].axes[1]
    predicted_hz = remnant.ours["case"]["source"][f"predicted_f_{name}"]
    [bar] = artists(parts, f"{name} relation band")
    assert_close(1000 * line(parts, f"{name} relation")[0], [predicted_hz] * 2)
    assert 1000 * bar.get_x() == pytest.approx(predicted_hz - residual_hz)
    assert 1000 * bar.get_width() == pytest.approx(2 * residual_hz)


def test_the_data_less_the_signal_scatter_about_the_noise_curve(remnant):
    column = remnant.figures["detectors"].axes
    assert [axes.texts[0].get_text() for axes in column] == ["H1", "L1", "V1"]
    for axes in column:
        data, noise, median, injected = (
            line(axes, gid)[1] for gid in ("data", "noise", "median", "injected")
        )
        assert np.mean((data**2 - injected**2) / noise**2) == pytest.approx(1, abs=0.25)
        assert median.max() / injected.max() == pytest.approx(1, abs=0.15)


def test_the_waveform_passes_through_the_samples(remnant):
    times, *injected = np.loadtxt(remnant.path.with_name("signal.txt")).T
    plus, cross, difference = remnant.figures["waveform"].axes
    for axes, name, true in zip((plus, cross), ("h_plus", "h_cross"), injected, strict=True):
        assert "10^{-21}" in axes.get_ylabel()
        ms, median = line(axes, "total")[:, ::4]
        band = {
            k: 1e21 * np.array(v[: len(ms)])
            for k, v in remnant.ours["reconstruction"][name].items()
        }
        assert_close(ms, 1000 * times[: len(ms)])
        assert_close(median, band["median"])
        assert_fills(axes, "total band", ms, band["lower"], band["upper"])
        assert_close(line(axes, "injected")[1, ::4], 1e21 * true[: len(ms)])
        assert np.sum(true[: len(ms)] ** 2) > 0.95 * np.sum(true**2)
    assert_close(
        line(difference, "injected")[1], line(plus, "injected")[1] - line(plus, "total")[1]
    )


def test_a_marginal_has_the_results_interval_and_the_truth(merger):
    axes = panel(merger.figures["corner"], "chirp_mass", "chirp_mass")
    lower, median, upper = np.quantile(merger.draws["chirp_mass"], [0.05, 0.5, 0.95]) / 1e5
    assert "10^{5}" in panel(merger.figures["corner"], "chirp_mass", "chi_2").get_xlabel()
    assert f"{median:.4f}_{{-{median - lower:.4f}}}^{{+{upper - median:.4f}}}" in axes.get_title()
    assert_close([end.get_xdata()[0] for end in artists(axes, "interval")], [lower, upper])
    assert line(axes, "truth")[0, 0] == pytest.approx(merger.truth["chirp_mass"] / 1e5)
    counts, edges, _ = artists(axes, "marginal")[0].get_data()
    assert list(counts) == list(np.histogram(np.array(merger.draws["chirp_mass"]) / 1e5, edges)[0])
    assert counts.sum() > 0.99 * len(merger.draws["chirp_mass"])


@pytest.mark.parametrize("pair", [("mass_ratio", "chi_1"), ("chi_1", "chi_2")])
def test_the_contours_of_a_thin_posterior_hold_what_they_say(merger, pair):
    contours = panel(merger.figures["corner"], *pair).findobj(ContourSet)
    [lines] = [one for one in contours if not one.filled]
    points = np.transpose([merger.draws[name] for name in pair])
    shares = [path.contains_points(points).mean() for path in lines.get_paths()]
    assert shares == pytest.approx([0.9, 0.5], abs=0.025)


def test_a_phase_across_its_join_is_one_peak(remnant):
    assert np.ptp(remnant.draws["phase_peak"]) > 6
    axes = panel(remnant.figures["corner-oscillator"], "phase_peak", "phase_peak")
    assert np.ptp(axes.get_xlim()) < 1.5
    assert np.cos(line(axes, "truth")[0, 0] + 3.14) == pytest.approx(1)


def test_the_sky_map_has_the_results_regions(merger):
    figure, sky = merger.figures["sky"], merger.ours["sky_map"]
    whole, *close = figure.axes
    inner = np.array(sky["probability"]) <= 0.5
    x, y = line(whole, "50%")
    assert_close(np.pi - x, np.array(sky["longitude"])[inner])
    assert_close(y, np.array(sky["latitude"])[inner])
    assert set(np.round(y, 9)) <= set(np.round(merger.draws["ecliptic_latitude"], 9))
    ticks = dict(zip(whole.get_xticks(), whole.get_xticklabels(), strict=True))
    assert {f"{np.degrees(np.pi - x):.0f}°" == tick.get_text() for x, tick in ticks.items()} == {
        True
    }
    assert f"90%: {merger.ours['sky_area_90_deg2']:.3g} " in figure.legends[0].texts[1].get_text()

    assert len(close) == 2
    longitude = np.degrees(merger.draws["ecliptic_longitude"])
    for axes, mode in zip(sorted(close, key=lambda axes: axes.get_title()), (0, 4), strict=True):
        east, west = axes.get_xlim()
        share = np.mean((west < longitude) & (longitude < east))
        assert share == pytest.approx(merger.ours["sky_mode_weights"][mode], abs=0.01)
        assert f"{merger.ours['sky_mode_weights'][mode]:.1%}" in axes.get_title()


def test_the_samplers_run_is_the_trace(remnant):
    trace = remnant.ours["diagnostics"]["trace"]
    beta, likelihood, effective = remnant.figures["sampler"].axes
    assert_close(line(beta, "beta")[0], trace["likelihood_calls"])
    assert_close(line(beta, "beta")[1], trace["inverse_temperature"])
    assert_close(line(likelihood, "log_likelihood")[1], trace["log_likelihood"]["median"])
    assert line(effective, "effective_draws")[1, -1] == remnant.ours["effective_sample_size"]
    assert line(effective, "wanted")[1, 0] == 1000


def test_the_tables_and_headlines_are_the_results(remnant):
    median, interval, true = table(remnant.report, "Parameters")["f_peak [Hz]"]
    shown = [float(text) for text in (median, *interval.split(" to "), true)]
    expected = [*np.quantile(remnant.draws["f_peak"], [0.5, 0.05, 0.95]), remnant.truth["f_peak"]]
    assert shown == pytest.approx(expected, abs=0.051)
    headlines = remnant.report.headlines
    assert headlines["ln Bayes factor"].startswith(f"{remnant.result['log_bayes_factor']:.2f} ±")
    assert headlines["Fitting factor"] == f"{remnant.ours['fitting_factor']:.4f}"
    assert remnant.report.alarms == []


def test_the_evidence_is_the_results(remnant, tmp_path):
    evidence = remnant.ours["evidence"]
    kinds = evidence["counts"], evidence["oscillators"].values()
    for axes, hypotheses in zip(remnant.figures["evidence"].axes, kinds, strict=True):
        for key in "probability", "detectable_probability":
            heights = [bar.get_height() for bar in artists(axes, key)]
            assert heights == [hypothesis[key] for hypothesis in hypotheses]
    shown = table(remnant.report, "Evidence against noise")
    assert shown["2"][0].startswith(f"{remnant.result['log_bayes_factor']:.2f} ±")
    assert (
        0
        <= float(shown["1"][0].removeprefix("<")) - evidence["counts"][1]["log_bayes_factor_limit"]
        < 0.1
    )

    run(COMMAND, "fit", remnant.path.with_name("case.toml"), "--out", tmp_path / "r.h5")
    assert list(evidence_tables(Fit(tmp_path / "r.h5"))) == remnant.report.tables[1:3]


def test_an_uncertain_time_and_inspiral_are_shown(tmp_path):
    case = simulate(tmp_path, "--snr", 30, "--oscillators", "peak", "--duration", 0.0625)
    draws = np.random.default_rng(1).normal([1.175, 800], [0.001, 150], (200, 2))
    np.savetxt(tmp_path / "inspiral.txt", draws, header="chirp_mass lambda_tilde")
    text = re.sub(r"(?m)^(chirp_mass|lambda_|mass_).*\n", "", case.read_text())
    keys = "inspiral_posterior = 'inspiral.txt'\ngeocent_time_error = 5e-4"
    case.write_text(text.replace("[source]", f"[source]\n{keys}"))
    run(COMMAND, "fit", case, "--signal", tmp_path / "signal.txt", "--out", tmp_path / "r.json")
    drawn = Drawn(tmp_path / "r.json")

    for name, scale in ("merger_time", 1e6), ("lambda_tilde", 1):
        ends = artists(panel(drawn.figures["corner-other"], name, name), "interval")
        expected = scale * np.quantile(drawn.draws[name], [0.05, 0.95])
        assert_close([end.get_xdata()[0] for end in ends], expected)
    share = np.mean(np.equal(drawn.draws["spectral_type"], 2))
    assert table(drawn.report, "Spectral types")["II"][1] == f"{share:.2f}"

    # The reconstruction starts early, and the injected signal must not move with it.
    axes = drawn.figures["waveform"].axes[0]
    (ms, median), (_, injected) = line(axes, "total"), line(axes, "injected")
    assert ms[0] < 0
    assert np.corrcoef(median, injected)[0, 1] > 0.95


def test_the_page_stands_alone_and_keeps_text_as_text(remnant, tmp_path, capsys):
    def change(result):
        result["meta_data"]["knell"]["advisories"].append(AWKWARD)
        result["meta_data"]["knell"]["quantiles"][AWKWARD] = remnant.ours["quantiles"]["f_peak"]
        result["posterior"]["content"][AWKWARD] = remnant.draws["f_peak"]
        result["search_parameter_keys"].append(AWKWARD)

    path = remnant.changed(tmp_path, change).rename(tmp_path / "<b>$a$.json")
    assert main([str(path)]) == 0
    assert capsys.readouterr().out.split()[-1] == path.with_suffix(".html").as_uri()
    assert sorted(file.suffix for file in tmp_path.iterdir()) == [".html", ".json"]
    page = Page(path.with_suffix(".html"))
    assert not {tag for tag, _ in page.elements} & {"script", "b", "link", "a"}
    assert page.text.count(AWKWARD) == 4  # The title twice, the warning and the table.
    assert path.name in page.text
    assert set(page.attributes("id")) == {*remnant.figures, "corner-other"}
    for source in page.attributes("src"):
        image = Image.open(
            io.BytesIO(base64.b64decode(source.removeprefix("data:image/webp;base64,")))
        )
        assert np.std(image.convert("L")) > 10
    assert path.with_suffix(".html").stat().st_size < 1e6


def test_hdf5_gives_the_same_figure_and_files_are_written(merger, tmp_path):
    result = tmp_path / "result.h5"
    run(COMMAND, "fit", merger.path.with_name("case.toml"), "--out", result)
    options = ["--figures", str(tmp_path / "a/b"), "--parameters", "phase, chi_1"]
    assert main([str(result), *options]) == 0
    files = {file.name: file.read_bytes() for file in (tmp_path / "a/b").iterdir()}
    assert set(files) == {"corner.pdf", "sky.pdf", "sampler.pdf"}
    from_json = report_fit(Fit(merger.path), ["phase", "chi_1"]).plates[1].figure
    assert files["corner.pdf"] == to_bytes(from_json, "pdf")
    assert b"/Type3" not in files["corner.pdf"]
    assert Image.open(io.BytesIO(to_bytes(from_json, "png"))).format == "PNG"


def test_a_flows_draws_are_called_approximate_and_have_no_evidence(merger, tmp_path):
    case = merger.path.with_name("case.toml")
    run(COMMAND, "fit", case, "--method", "flow-only", "--out", tmp_path / "flow.json")
    drawn = Drawn(tmp_path / "flow.json")
    assert drawn.report.alarms[0].startswith("Approximate")
    assert not any("Bayes" in title for title in drawn.report.headlines)
    assert {figure.get_suptitle() for figure in drawn.figures.values()} == {"APPROXIMATE"}
    assert set(drawn.figures) == set(merger.figures)


def test_a_fit_that_stopped_early_says_so_everywhere(remnant, tmp_path, capsys):
    folder = shutil.copytree(remnant.path.parent, tmp_path / "event")
    with (folder / "case.toml").open("a") as case:
        case.write("max_likelihood_calls = 5000\n")
    run(COMMAND, "fit", "case.toml", "--out", "r.json", cwd=folder, status=1)
    assert main([str(folder / "r.unconverged.json")]) == 0
    assert "Not converged" in capsys.readouterr().err
    page = Page(folder / "r.unconverged.html")
    assert "alarm" in page.attributes("class")
    assert "ln Bayes factor" not in page.text
    plates = report_fit(Fit(folder / "r.unconverged.json")).plates
    assert {plate.figure.get_suptitle() for plate in plates} == {"NOT CONVERGED"}


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("absent.json", "absent.json: cannot be read"),
        ("cut.json", "is not whole JSON or HDF5"),
        ("cut.h5", "is not whole JSON or HDF5"),
        ("other.h5", "is not a result of knell"),
        ("list.json", "is not a result of knell"),
        ("draws.dat", "has the draws alone"),
        (".", "statistics.json: cannot be read"),
        ("RESULT --out page.json", "ends in .html"),
        ("RESULT --out absent/page.html", "folder does not exist"),
        ("RESULT --format png", "without --figures"),
        ("RESULT --parameters f_peek", "is it 'f_peak'?"),
        ("RESULT --truth cut.json", "is not TOML"),
        ("RESULT --truth other.toml", "under [parameters]"),
    ],
)
def test_bad_input_is_named(remnant, tmp_path, monkeypatch, capsys, arguments, words):
    monkeypatch.chdir(tmp_path)
    Path("cut.json").write_bytes(remnant.path.read_bytes()[:1000])
    Path("list.json").write_text("[1]")
    Path("other.toml").write_text("[parameters]\nchirp_mass = 1")
    with h5py.File("other.h5", "w") as file:
        file["x"] = 1
    Path("cut.h5").write_bytes(Path("other.h5").read_bytes()[:500])
    assert main([word.replace("RESULT", str(remnant.path)) for word in arguments.split()]) == 2
    assert words in capsys.readouterr().err
    assert not [*tmp_path.glob("*.html"), *remnant.path.parent.glob("*.html")]


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (lambda ours: ours.update(format_version=2), "format_version to be at most 1"),
        (lambda ours: ours["quantiles"].pop("f_peak"), "quantiles/f_peak to be a list of 3"),
        (lambda ours: ours["reconstruction"]["frequency"].__setitem__(0, None), "be drawn"),
    ],
)
def test_a_damaged_result_leaves_the_old_page(remnant, tmp_path, capsys, change, words):
    path = remnant.changed(tmp_path, lambda result: change(result["meta_data"]["knell"]))
    path.with_suffix(".html").write_text("old")
    assert main([str(path)]) == 2
    assert words in capsys.readouterr().err
    assert path.with_suffix(".html").read_text() == "old"


def campaign(folder, study, *options):
    """Its report, and the rows of its table."""
    quick = "[source]\noscillators = ['peak']\n[sampler]\nparticles = 128\neffective_draws = 100\n"
    (folder / "study.toml").write_text(f"{study}\n{quick}")
    run(COMMAND, "campaign", folder / "study.toml", "--out", folder / "out", *options)
    with (folder / "out/fits.csv").open(newline="") as file:
        return report_campaign(Campaign(folder / "out")), list(csv.DictReader(file))


def test_fitting_factors_are_spread_as_in_the_table(remnant, tmp_path):
    labels = [AWKWARD, "plain"]
    study = "[simulation]\nsnr = [30, 15]\nnoise_draws = 3\n"
    for label in labels:
        study += f"[[simulation.waveform]]\nlabel = {json.dumps(label)}\n"
        study += f"file = '{remnant.path.with_name('signal.txt')}'\n"
        study += "chirp_mass = 1.175\nlambda_tilde = 300\n"
    report, rows = campaign(tmp_path, study)
    [axes] = report.plates[0].figure.axes
    assert [text.get_text() for text in axes.get_legend().texts] == ["SNR 30", "SNR 15"]
    assert [text.get_text().replace(r"\$", "$") for text in axes.get_yticklabels()] == labels
    for index, snr in enumerate((30, 15)):
        marks, bars = (artists(axes, gid)[index] for gid in ("median", "90%"))
        for place, label in enumerate(labels):
            own = [row for row in rows if (row["waveform"], float(row["snr"])) == (label, snr)]
            expected = np.quantile([float(row["fitting_factor"]) for row in own], [0.5, 0.05, 0.95])
            assert_close([marks.get_xdata()[place], *bars.get_segments()[place][:, 0]], expected)
            assert abs(marks.get_ydata()[place] - place) < 0.5
    assert report.alarms == []
    assert report.warnings[0].startswith("fit 0 and 11 more (converged): lambda_tilde is 300")

    assert main([str(tmp_path / "out/fits.csv")]) == 0
    page = Page(tmp_path / "out/report.html")
    assert page.text.count(AWKWARD) == 2
    assert "script" not in dict(page.elements)

    # One wild fit turns the axis logarithmic, and its bar must still be seen whole.
    path = tmp_path / "out/statistics.json"
    statistics = json.loads(path.read_text())
    statistics["groups"][0]["quantities"]["spectral_peak"]["relative_error"]["lower"] = -0.6
    path.write_text(json.dumps(statistics))
    [axes] = report_campaign(Campaign(path)).plates[1].figure.axes
    assert axes.get_xscale() == "symlog"
    assert axes.get_xlim()[0] < -60


def test_the_pp_plot_has_the_tables_ranks(tmp_path):
    report, rows = campaign(tmp_path, "[simulation]\nprior_draws = 6")
    [plate] = report.plates
    for name in "f_peak", "phase_peak":
        levels, fraction = line(plate.figure.axes[0], name)
        ranks = np.array([float(row[f"{name}_rank"]) for row in rows])
        assert_close(fraction, [np.mean(ranks <= level) for level in levels])
    assert len(artists(plate.figure, "band")) == 3

    path = tmp_path / "out/statistics.json"
    statistics = json.loads(path.read_text())
    statistics["status_counts"] |= {"converged": 4, "failed": 2}
    path.write_text(json.dumps(statistics))
    report = report_campaign(Campaign(path))
    assert report.alarms == ["2 of 6 fits failed, and are left out."]
    assert report.plates[0].figure.get_suptitle() == "WITHOUT 2 OF 6 FITS"


def test_the_manuals_example_runs(remnant, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("event").symlink_to(remnant.path.parent)
    [block] = code_blocks("figures.md", "python")
    exec(block, {})
    assert np.std(Image.open("spectrum.png").convert("L")) > 10


def test_without_its_extra_the_command_says_what_to_install(remnant):
    script = Path(os.environ["KNELL_BARE_PYTHON"]).with_name("knell-report")
    assert "pip install matplotlib corner" in run(script, remnant.path, status=1, env={}).stderr
