import tomllib

import numpy as np
import pytest
from support import QUICK, edit, fit, knell, loglike, refusal, write_points

SHORTEST = """
[source]
chirp_mass = 1.175
lambda_tilde = 800
geocent_time = 1187008882
ra = 3.446
dec = -0.408
oscillators = ["peak"]

[[detector]]
name = "H1"
"""
H1_NOISE = 'noise = "aLIGO_O4_high"'


def prior(text):
    return "[data]", f"[prior]\n{text}\n[data]"


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("[source]", "[sorce]", "case.toml:3: unknown key 'sorce'; did you mean 'source'?"),
        ("lambda_tilde", "lambda_tilda", "6: source: unknown key 'lambda_tilda'; did you mean"),
        ("duration", "Duration", "did you mean 'duration'?"),
        ("particles", "partcles", "did you mean 'particles'?"),
        ("strain =", "stain =", "did you mean 'strain'?"),
        ("postmerger", "post-merger", "case.toml:1: model: unknown value"),
        ("ra = 3.446", "ra = ", "case.toml:9: not valid TOML"),
        ("ra = 3.446", "", "source.ra is missing; expected a number"),
        ("ra = 3.446", 'ra = "3"', 'case.toml:9: source.ra is the text "3"; expected a number'),
        ("ra = 3.446", "ra = true", "source.ra is true or false"),
        ("ra = 3.446", "ra = nan", "source.ra is nan"),
        ("ra = 3.446", "ra = 197.4", "ra is 197.4; expected radians"),
        ("dec = -0.408", "dec = -2", "dec is -2"),
        ("mass_1 = 1.35", "mass_1 = -1", "mass_1 is -1"),
        ("mass_1 = 1.35", "", "both mass_1 and mass_2"),
        ("mass_1", "chirp_mass = 1.2\nmass_1", "either chirp_mass, or mass_1 and mass_2"),
        ("lambda_tilde = 800.0", "lambda_tilde = inf", "lambda_tilde is inf"),
        ("lambda_tilde = 800.0", "lambda_1 = 800", "lambda_2"),
        ("psi", "radius = 12000\npsi", "radius is 12000"),
        ("psi", 'spectral_type = "IV"\npsi', "I, Ib, II, III"),
        ('["peak"]', '["peak", "peak"]', "'peak' twice"),
        ('["peak"]', '["peek"]', "did you mean 'peak'?"),
        ('["peak"]', "[]", "source.oscillators is a list; expected one or more"),
        ("1187008882.0", "1187008883.0", "from GPS 1187008881.9375 to 1187008882.0625"),
        ("1187008882.0", "1e300", "geocent_time is 1e+300"),
        ("duration = 0.125", "duration = 0", "duration is 0"),
        ("duration = 0.125", "duration = 0.1", "1638.4 samples"),
        ("duration = 0.125", "duration = 1e9", "duration is 1e+09"),
        ("duration = 0.125", "duration = 0.001953125", "32 samples"),
        ("4990.0", "9000", "9000 Hz, above the Nyquist frequency of 8192"),
        ("4990.0", "8000", "504 to 8000 Hz, but the noise curve of H1 covers only"),
        ("4990.0", "400", "minimum_frequency < maximum_frequency"),
        ('window = "none"', "roll_off = 0.1", "roll_off is 0.1"),
        ('"H1"', '"H2"', "detector.name: unknown detector 'H2'; did you mean 'H1'?"),
        ('"H1"', '"L1"', "L1 is given twice"),
        ('"H1"', '"ET"', "one for each of ET1, ET2, ET3"),
        ("H1.txt", "absent.txt", "absent.txt"),
        (H1_NOISE, 'noise = "mine.txt"', "use psd_file or asd_file"),
        (H1_NOISE, H1_NOISE + '\npsd_file = "a"', "only one of"),
        ("particles = 128", "particles = 1e12", "sampler.particles is 1000000000000; expected at"),
        ("particles = 128", "particles = 128.5", "a whole number"),
        ("particles = 128", "seed = -1", "sampler.seed is -1"),
        (*prior("truncate_sigma = 0"), "truncate_sigma is 0"),
        (*prior("f_paek = 1"), "did you mean 'f_peak'?"),
        (*prior("f_high = 1"), "'high' is not among source.oscillators"),
        (*prior("f_peak = [1, 2]"), "or a table such as"),
        (*prior("f_peak = {minimum = 3, maximum = 2}"), "prior.f_peak: minimum is 3"),
        (*prior("f_peak = {min = 1, max = 2}"), "did you mean 'maximum'?"),
        (*prior("f_peak = {mean = 3000}"), "prior.f_peak.sigma is missing"),
        (*prior("f_peak = {kind = 'log-uniform', minimum = 0, maximum = 2}"), "0 < minimum"),
    ],
)
def test_a_fault_is_named_and_leaves_the_earlier_result(event, old, new, words):
    edit(event / "case.toml", old, new)
    (event / "r.json").write_text("earlier")
    message = refusal("fit", "case.toml", "--out", "r.json", cwd=event)
    assert "case.toml" in message
    assert words in message
    assert (event / "r.json").read_text() == "earlier"


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("", "empty"),
        ("#" * 2_000_000, "at most 1048576"),
        ("a." * 400_000 + "a = 1", "dots"),
        ("a = " + "[" * 100_000, "not valid TOML"),
        (SHORTEST.replace("[[detector]]", "[detector]"), "headed [[detector]]"),
    ],
    ids=["empty", "huge", "dotted", "nested", "single-brackets"],
)
def test_a_file_that_is_no_case_is_refused(tmp_path, text, words):
    (tmp_path / "case.toml").write_text(text)
    assert words in refusal("fit", "case.toml", "--out", "r.json", cwd=tmp_path)


def test_a_short_case_takes_defaults_and_records_them(event):
    (event / "case.toml").write_bytes(("\ufeff" + SHORTEST + QUICK).replace("\n", "\r\n").encode())
    result = fit(event)
    case = result["meta_data"]["knell"]["case"]
    assert case["detector"] == [{"name": "H1", "strain": "H1.txt", "noise": "aLIGO_O4_high"}]
    assert (case["data"]["window"], case["data"]["duration"]) == ("tukey", 0.125)
    assert (case["source"]["spectral_type"], case["prior"]["preset"]) == ("II", "default")
    assert np.median(result["posterior"]["content"]["f_peak"]) == pytest.approx(2700, abs=30)


def test_advisories_are_printed_and_recorded(event):
    assert fit(event)["meta_data"]["knell"]["advisories"] == []
    edit(event / "case.toml", "lambda_tilde = 800.0", "lambda_1 = 170\nlambda_2 = 170")
    # These priors miss the simulated peak.
    calibration, collapse, no_signal = fit(event)["meta_data"]["knell"]["advisories"]
    assert "favours noise alone" in no_signal
    assert "lambda_tilde is 170, outside the 175 to 2980" in calibration
    assert "prompt collapse" in collapse
    assert collapse in knell("fit", "case.toml", "--out", "r.json", cwd=event).stderr


def test_psd_and_asd_files_weigh_the_data_as_stated(event):
    truth = tomllib.loads((event / "truth.toml").read_text())["parameters"]
    points = write_points(event / "points.txt", truth)
    (event / "psd.txt").write_text("10 1e-46\n6000 1e-46\n")
    (event / "asd.txt").write_text("10 2e-23\n6000 2e-23\n")

    def with_noise(line):
        (event / "case.toml").write_text(SHORTEST + line)
        return event

    with_psd = loglike(with_noise('psd_file = "psd.txt"'), points)
    assert with_psd > 10
    assert loglike(with_noise('asd_file = "asd.txt"'), points) == pytest.approx(with_psd / 4, 1e-4)
    assert "ASD" in refusal("loglike", with_noise('psd_file = "asd.txt"') / "case.toml", points)


def test_et_stands_for_its_triangle(tmp_path):
    knell("simulate", "--out", tmp_path, "--detectors", "ET", "--oscillators", "peak")
    truth = tomllib.loads((tmp_path / "truth.toml").read_text())["parameters"]
    points = write_points(tmp_path / "points.txt", truth)
    expected = loglike(tmp_path, points)
    head = (tmp_path / "case.toml").read_text().split("[[detector]]")[0]
    for strain in "", 'strain = ["ET1.txt", "ET2.txt", "ET3.txt"]':
        (tmp_path / "case.toml").write_text(f'{head}[[detector]]\nname = "ET"\n{strain}')
        assert loglike(tmp_path, points) == expected


def test_points_are_read_by_heading(event):
    truth = tomllib.loads((event / "truth.toml").read_text())["parameters"]
    expected = loglike(event, write_points(event / "a.txt", truth))
    shuffled = {"weight": 1.0} | dict(reversed(truth.items()))
    assert loglike(event, write_points(event / "b.txt", shuffled)) == expected
    del shuffled["f_peak"]
    short = write_points(event / "c.txt", shuffled)
    assert "f_peak" in refusal("loglike", event / "case.toml", short)
