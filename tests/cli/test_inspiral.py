"""The inspiral's posterior in place of exact values."""

import json

import h5py
import numpy as np
import pytest
from scipy import stats
from support import QUICK, append, draws_of, edit, fit, knell, refusal, write_points


def use_posterior(folder, name, *keys):
    case = folder / "case.toml"
    exact = ("chirp_mass", "lambda_tilde", "mass_", "lambda_", "inspiral_", "redshift")
    lines = [line for line in case.read_text().splitlines() if not line.startswith(exact)]
    place = lines.index("[source]") + 1
    lines[place:place] = [f'inspiral_posterior = "{name}"', *keys]
    case.write_text("\n".join(lines) + "\n")


def use_table(folder, *keys, **columns):
    arrays = np.broadcast_arrays(*map(np.atleast_1d, columns.values()))
    write_points(folder / "inspiral.dat", dict(zip(columns, arrays, strict=True)))
    use_posterior(folder, "inspiral.dat", *keys)


def simulate(folder, *arguments, sampler=QUICK):
    knell("simulate", "--out", folder, "--duration", 0.03125, *arguments)
    append(folder / "case.toml", sampler)


def source_of(result):
    return result["meta_data"]["knell"]["case"]["source"]


def predicted_hz(chirp_mass, lambda_tilde):
    """The paper's relations for peak, spiral and 2m0."""
    terms = (1.392, -0.108, 51.70), (1.2, -0.442, 45.819), (0.558, -0.406, 48.696)
    return [1000 * (a + b * chirp_mass + c / lambda_tilde**0.5) / chirp_mass for a, b, c in terms]


def gaussian(mean, sigma):
    return stats.truncnorm(-3, 3, mean, sigma)


def test_identical_draws_give_the_exact_fit(tmp_path):
    simulate(tmp_path, "--snr", 12)
    exact = fit(tmp_path)
    source = source_of(exact)
    use_table(tmp_path, chirp_mass=[source["chirp_mass"]] * 7, lambda_tilde=source["lambda_tilde"])
    result = fit(tmp_path)
    assert result["log_bayes_factor"] == exact["log_bayes_factor"]
    assert result["priors"] == exact["priors"]
    assert exact["posterior"]["content"].items() <= result["posterior"]["content"].items()
    notes = result["meta_data"]["knell"]
    assert notes["spectral_types"][source["spectral_type"]]["probability"] == 1
    assert "no redshift or distance" in notes["advisories"][0]


@pytest.mark.parametrize("method", ["exact", "flow"])
def test_the_fit_is_the_weighted_sum_of_exact_ones(tmp_path, method):
    sampler = "\n[sampler]\nparticles = 256\neffective_draws = 1000\n"
    simulate(tmp_path, "--snr", 7, "--oscillators", "peak,spiral", sampler=sampler)
    case = tmp_path / "case.toml"
    edit(case, "[data]", '[prior]\npreset = "paper"\ntruncate_sigma = 3\n[data]')
    text, source = case.read_text(), source_of(fit(tmp_path))
    lambdas = source["lambda_tilde"] * np.array([0.6, 0.85, 1.2])
    weights = np.array([0.6, 0.1, 0.3])
    parts = []
    for value in lambdas:
        case.write_text(text)
        edit(case, "lambda_tilde = ", f"lambda_tilde = {value} # ")
        parts.append(fit(tmp_path))
    shares = weights * np.exp([part["log_bayes_factor"] for part in parts])
    types = [source_of(part)["spectral_type"] for part in parts]
    assert len(set(types)) > 1

    use_table(tmp_path, chirp_mass=source["chirp_mass"], lambda_tilde=lambdas, weights=5 * weights)
    result = fit(tmp_path, "--method", method)
    assert result["log_bayes_factor"] == pytest.approx(np.log(shares.sum()), abs=0.12)
    shares /= shares.sum()
    draws = draws_of(result)
    assert [np.mean(draws["lambda_tilde"] == x) for x in lambdas] == pytest.approx(shares, abs=0.05)
    for name, found in result["meta_data"]["knell"]["spectral_types"].items():
        is_type = np.array(types) == name
        assert found["prior"] == pytest.approx(weights[is_type].sum())
        assert found["probability"] == pytest.approx(shares[is_type].sum(), abs=0.05)
    below = [np.mean(draws_of(part)["f_spiral"] < 2400) for part in parts]
    assert np.mean(draws["f_spiral"] < 2400) == pytest.approx(shares @ below, abs=0.05)


def wide_posterior(count=3000):
    """Like GW170817's, whose lambda_tilde is 70 to 720 and reaches down to 0."""
    random = np.random.default_rng(1)
    return {
        "chirp_mass_source": random.normal(1.186, 0.001, count),
        "lambda_tilde": random.gamma(2.4, 145, count),
        "redshift": random.normal(0.009, 0.002, count).clip(0),
    }


def test_log_prior_is_the_mixture_of_every_draw(tmp_path):
    simulate(tmp_path, "--snr", 6, "--oscillators", "peak,2m0")
    edit(tmp_path / "case.toml", "[data]", '[prior]\npreset = "paper"\n[data]')
    inspiral = wide_posterior()
    use_table(tmp_path, 'spectral_type = "II"', **inspiral)
    result = fit(tmp_path)
    mass, tides, redshift = inspiral.values()
    peak, _, low = predicted_hz(mass, tides)
    kept = peak / (1 + redshift) <= 4960  # The band's last bin.
    assert source_of(result)["inspiral_share_left_out"] == pytest.approx(1 - kept.mean())
    assert "predicts no remnant in the band" in result["meta_data"]["knell"]["advisories"][0]

    draws = {name: values[:200, None] for name, values in draws_of(result).items()}
    density = (1 + redshift) ** 2 / (5 * 4 * 12.8 * 2 * np.pi) ** 2
    density = density * stats.norm.pdf(draws["f_peak"] * (1 + redshift), peak, 302 / 3)
    density = density * stats.norm.pdf(draws["f_2m0"] * (1 + redshift), low, 362 / 3)
    assert abs(draws["log_prior"][:, 0] - np.log(density[:, kept].mean(axis=1))).max() < 0.02


def test_data_that_say_nothing_give_back_the_inspiral(tmp_path):
    sampler = "\n[sampler]\nparticles = 512\neffective_draws = 3000\n"
    simulate(tmp_path, "--snr", 0, "--detectors", "H1", sampler=sampler)
    names = "peak", "spiral", "2m0", "high"
    faint = "".join(f"log10_amplitude_{n} = {{minimum = -30, maximum = -26}}\n" for n in names)
    edit(tmp_path / "case.toml", "[data]", f"[prior]\n{faint}[data]")
    inspiral = wide_posterior()
    use_table(tmp_path, **inspiral)
    result = fit(tmp_path)
    assert result["log_bayes_factor"] == pytest.approx(0, abs=0.05)
    peak = predicted_hz(inspiral["chirp_mass_source"], inspiral["lambda_tilde"])[0]
    kept = inspiral["lambda_tilde"][peak + 3 * 170 < 5000]
    assert stats.ks_2samp(draws_of(result)["lambda_tilde"], kept).statistic < 0.03


def mean_tides_given_peak(inspiral, peak_hz):
    mass, tides, redshift = inspiral.values()
    weights = gaussian(predicted_hz(mass, tides)[0], 170).pdf(peak_hz * (1 + redshift))
    return np.average(tides, weights=weights)


def test_the_peak_keeps_its_name_and_narrows_the_tides(tmp_path):
    # Under a softer binary, spiral or 2m0 could be where this peak is.
    simulate(tmp_path, "--snr", 15, "--oscillators", "peak", "--set", "f_peak=2900")
    edit(tmp_path / "case.toml", '["peak"]', '["peak", "spiral", "2m0", "high"]')
    inspiral = wide_posterior()
    use_table(tmp_path, **inspiral)
    draws = draws_of(fit(tmp_path))
    assert np.mean(abs(draws["f_peak"] - 2900) < 150) > 0.95
    expected = mean_tides_given_peak(inspiral, 2900)
    assert draws["lambda_tilde"].mean() == pytest.approx(expected, rel=0.1)
    assert expected > 1.5 * inspiral["lambda_tilde"].mean()


def test_a_second_oscillator_on_the_main_peak_does_not_drive_the_update(tmp_path):
    pair = "f_peak=3100,f_high=3170,log10_damping_time_high=-2.2"
    simulate(tmp_path, "--snr", 60, "--oscillators", "peak,high", "--set", pair)
    inspiral = wide_posterior()
    use_table(tmp_path, **inspiral)
    tides = draws_of(fit(tmp_path))["lambda_tilde"]
    assert tides.mean() == pytest.approx(mean_tides_given_peak(inspiral, 3100), rel=0.1)


def test_the_bytes_do_not_depend_on_the_threads(tmp_path):
    simulate(tmp_path, "--snr", 10, "--oscillators", "peak,2m0")
    use_table(tmp_path, **wide_posterior())
    first, second = (fit(tmp_path, "--threads", count)["posterior"] for count in (1, 3))
    assert first == second


def test_subsets_have_the_same_evidence_from_draws_as_from_their_own_fit(tmp_path):
    sampler = "\n[sampler]\nparticles = 256\neffective_draws = 2000\n"
    simulate(tmp_path, "--snr", 10, "--oscillators", "peak", sampler=sampler)
    use_table(tmp_path, chirp_mass=1.186, lambda_tilde=np.linspace(450, 900, 200))
    alone = fit(tmp_path)["log_bayes_factor"]
    edit(tmp_path / "case.toml", '["peak"]', '["spiral", "peak"]')
    subset = fit(tmp_path)["meta_data"]["knell"]["evidence"]["subsets"]["peak"]
    assert subset["basis"] == "draws"
    assert subset["log_bayes_factor"] == pytest.approx(alone, abs=0.2)


def test_a_stated_frequency_prior_leaves_the_mixture(event):
    use_table(event, **wide_posterior())
    edit(
        event / "case.toml", "[data]", "[prior]\nf_peak = {minimum = 2000, maximum = 3000}\n[data]"
    )
    log_prior = draws_of(fit(event))["log_prior"]
    assert log_prior == pytest.approx(-np.log(1000 * 5 * 4 * 12.8 * 2 * np.pi))


@pytest.fixture(scope="module")
def binaries():
    """Every parameter that bilby derives, at a distance where the redshift matters."""
    from bilby.gw import conversion

    random = np.random.default_rng(2)
    ranges = {
        "chirp_mass": (1.3, 1.31),
        "mass_ratio": (0.6, 1),
        "lambda_1": (100, 500),
        "lambda_2": (600, 1500),
        "luminosity_distance": (300, 700),
    }
    draws = {name: random.uniform(*ends, 40) for name, ends in ranges.items()}
    draws = conversion.generate_mass_parameters(draws)
    return conversion.generate_source_frame_parameters(conversion.generate_tidal_parameters(draws))


def means_read(event, name, *keys):
    """What the case makes of a file, from a fit that is stopped at once."""
    use_posterior(event, name, *keys)
    if "max_likelihood_calls" not in (event / "case.toml").read_text():
        edit(event / "case.toml", "[sampler]", "[sampler]\nmax_likelihood_calls = 1")
    knell("fit", event / "case.toml", "--out", event / "quick.json", status=1)
    source = source_of(json.loads((event / "quick.unconverged.json").read_text()))
    return [source[key] for key in ("chirp_mass", "lambda_tilde", "predicted_f_peak")]


def means_of(binaries, weights=None):
    mass, tides = binaries["chirp_mass_source"], binaries["lambda_tilde"]
    peak = predicted_hz(mass, tides)[0] / (1 + binaries["redshift"])
    return pytest.approx([np.average(x, weights=weights) for x in (mass, tides, peak)], rel=2e-5)


@pytest.mark.parametrize(
    "columns",
    [
        "chirp_mass mass_ratio lambda_1 lambda_2 luminosity_distance",
        "chirp_mass symmetric_mass_ratio lambda_1 lambda_2 redshift",
        "total_mass mass_ratio lambda_tilde chirp_mass_source",
        "mass_1 mass_ratio lambda_tilde luminosity_distance",
        "mass_1_source mass_2_source lambda_1 lambda_2 luminosity_distance",
    ],
)
def test_each_parametrisation_gives_the_same_binaries(event, binaries, columns):
    write_points(event / "table.txt", {name: binaries[name] for name in columns.split()})
    assert means_read(event, "table.txt") == means_of(binaries)


def test_a_known_redshift_overrides_the_distance(event, binaries):
    names = "chirp_mass_source", "lambda_tilde", "luminosity_distance"
    write_points(event / "table.txt", {name: binaries[name] for name in names})
    host = {**binaries, "redshift": 0.05, "chirp_mass_source": binaries["chirp_mass"] / 1.05}
    assert means_read(event, "table.txt", "redshift = 0.05") == means_of(host)


@pytest.mark.parametrize("extension", ["json", "hdf5"])
def test_what_bilby_wrote_is_read(event, binaries, extension):
    import bilby
    import pandas as pd

    posterior = pd.DataFrame({**binaries, "H1_matched_filter_snr": 1j, "log_prior": -np.inf})
    bilby.gw.result.CBCResult(
        label='NaN "inspiral"',
        search_parameter_keys=["chirp_mass"],
        fixed_parameter_keys=[],
        priors=bilby.core.prior.PriorDict({"chirp_mass": bilby.core.prior.Uniform(1, 2)}),
        posterior=posterior,
        nested_samples=2 * posterior,
    ).save_to_file(str(event / f"bilby.{extension}"), outdir=str(event), extension=extension)
    assert means_read(event, f"bilby.{extension}") == means_of(binaries)


@pytest.mark.parametrize("name", ["summary.json", "summary.h5"])
def test_what_pesummary_wrote_is_read(event, binaries, name):
    from pesummary.io import write
    from pesummary.utils.samples_dict import MultiAnalysisSamplesDict

    weights = np.linspace(0, 1, 40)
    analyses = {"C01:Low": binaries, "C01:High": {**binaries, "weights": weights}}
    write(MultiAnalysisSamplesDict(analyses), file_format="pesummary", outdir=str(event),
          filename=name, hdf5=name.endswith("h5"))  # fmt: skip
    assert means_read(event, name, 'inspiral_label = "C01:Low"') == means_of(binaries)
    assert means_read(event, name, 'inspiral_label = "C01:High"') == means_of(binaries, weights)
    for keys, words in [((), "it holds 2 analyses"), (['inspiral_label = "C02"'], "no analysis")]:
        use_posterior(event, name, *keys)
        message = refusal("fit", event / "case.toml", "--out", event / "result.json")
        assert all(part in message for part in (words, '"C01:Low"', '"C01:High"'))


@pytest.mark.parametrize(("name", "kind"), [("a.h5", "lalinference"), ("a.json", "json")])
def test_pesummarys_other_formats_are_read(event, binaries, name, kind):
    from pesummary.io import write

    table = np.column_stack(list(binaries.values()))
    write(list(binaries), table, file_format=kind, outdir=str(event), filename=name)
    assert means_read(event, name) == means_of(binaries)


def test_the_layout_of_gw170817s_samples_is_read(event, binaries):
    ours = "luminosity_distance", "mass_1", "mass_2", "lambda_1", "lambda_2"
    theirs = "luminosity_distance_Mpc,m1_detector_frame_Msun,m2_detector_frame_Msun,lambda1,lambda2"
    table = np.rec.fromarrays([binaries[name] for name in ours], names=theirs)
    with h5py.File(event / "samples.hdf5", "w") as file:
        file["IMRPhenomPv2NRT_lowSpin_posterior"] = table
        file["IMRPhenomPv2NRT_lowSpin_prior"] = table[:3]
    assert means_read(event, "samples.hdf5") == means_of(binaries)
    np.savetxt(event / "samples.csv", table, delimiter=",", header=theirs, newline="\r\n")
    assert means_read(event, "samples.csv") == means_of(binaries)


@pytest.mark.parametrize("name", ["result.json", "result.hdf5"])
def test_the_result_opens_in_bilby(event, name):
    import bilby

    use_table(event, "geocent_time_error = 0.001", **wide_posterior())
    knell("fit", event / "case.toml", "--out", event / name)
    result = bilby.core.result.read_in_result(str(event / name))
    assert {"merger_time", "chirp_mass_source", "spectral_type"} <= set(result.posterior)
    assert result.priors["f_peak"].is_in_prior_range(result.posterior["f_peak"]).all()


@pytest.mark.parametrize(
    ("text", "keys", "words"),
    [
        ("chirp_mass q\n1.2 1\n", [], "found no tides"),
        ("chirp_mass lambda_1 lambda_2\n1.2 300 400\n", [], "found no tides"),
        ("1.2 400\n", [], "found no masses"),
        ("chirp_mass lambda_tilde\n1.2 400\n1.2 nan\n", [], "inspiral.dat:3"),
        ("chirp_mass lambda_tilde weight\n1.2 400 -1\n", [], "draw 1: weight is -1"),
        ("chirp_mass lambda_tilde weight\n1.2 400 0\n", [], "every weight is 0"),
        ("chirp_mass lambda_tilde\n1.2 400\n2.4e30 400\n", [], "draw 2 has the source-frame chirp"),
        ("chirp_mass lambda_tilde\n1.2 0\n1.2 20\n", [], "no draw predicts a remnant in the band"),
        ('{"posterior": {"content": {"chirp_mass": [1.2', [], "may be cut short"),
        ('{"posterior": {"content": {"mc": [1, NaN], "lambdat": [1, 2]}}}', [], "draw 2: mc is"),
        ('{"posterior": {"content": {"mc": [1], "lambdat": [1, 2]}}}', [], "differ in length"),
        ('{"label": 1}', [], "found no posterior samples"),
        ("mc lambdat\n1.2 400\n", ["lambda_tilde = 300"], "give only one"),
        ("mc lambdat\n1.2 400\n", ["redshift = -1"], "source.redshift is -1"),
        ("mc lambdat\n1.2 400\n", ['inspiral_label = "a"'], "expected no inspiral_label"),
    ],
)
def test_a_posterior_that_cannot_be_used_is_refused(event, text, keys, words):
    (event / "inspiral.dat").write_text(text)
    use_posterior(event, "inspiral.dat", *keys)
    assert words in refusal("fit", event / "case.toml", "--out", event / "result.json")
