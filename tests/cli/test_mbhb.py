"""Black holes, from simulation to result, with no outside data."""

import json
import tomllib

import bilby
import h5py
import numpy as np
import pytest
from support import (
    DAY,
    MBHB_NAMES,
    edit,
    fit,
    knell,
    loglike,
    refusal,
    without_timing,
    write_points,
)

SIMULATE = "simulate", "--model", "mbhb"
PRESET = 'preset = "paper"'
GENERATION = "tdi_generation = 1"


def simulate(folder, *arguments):
    """Returns the truth, and leaves none for a fit to read."""
    knell(*SIMULATE, "--out", folder, *arguments)
    truth = tomllib.loads((folder / "truth.toml").read_text())
    (folder / "truth.toml").unlink()
    return truth


def loglike_at(folder, truth):
    [value] = loglike(folder, write_points(folder / "points.txt", truth["parameters"]))
    return value


def advisories(result):
    return " ".join(result["meta_data"]["knell"]["advisories"])


@pytest.fixture
def table4(tmp_path):
    simulate(tmp_path)
    return tmp_path


@pytest.mark.parametrize(
    "options",
    [
        "",
        "--draw --seed 7 --confusion-years 1 --orbit-phase 1 --rotation-phase 2 --geometry arrival",
        "--draw --seed 8 --detector tianqin --snr 100",
        "--domain time --channels XYZ --detector lisa --tdi-generation 2 --sample-step 10",
        "--domain time --duration 21600 --snr 1000",
    ],
)
def test_a_blind_fit_recovers_what_was_simulated(tmp_path, options):
    truth = simulate(tmp_path, *options.split())
    result = fit(tmp_path)
    ours, draws = result["meta_data"]["knell"], result["posterior"]["content"]
    for name in "chirp_mass", "mass_ratio", "chi_1", "chi_2", "luminosity_distance":
        assert abs(np.mean(draws[name]) - truth["parameters"][name]) < 4 * np.std(draws[name]), name
    assert np.std(draws["chirp_mass"]) < 0.03 * truth["parameters"]["chirp_mass"]
    assert 0 < max(draws["log_likelihood"]) - loglike_at(tmp_path, truth) + 1 < 20
    assert ours["snr"] == pytest.approx(truth["snr"], abs=4)
    assert ours["diagnostics"]["residual_power"] == pytest.approx(1, abs=0.1)
    assert "residual" not in advisories(result)


def test_a_very_unequal_binary_is_not_taken_for_a_heavier_one_with_its_ringdown(tmp_path):
    source = (
        "chirp_mass=238207,mass_ratio=0.1002,chi_1=-0.8,chi_2=-0.5,coalescence_time=198,phase=4.42,"
        "luminosity_distance=78000,theta_jn=1.94,ecliptic_latitude=-0.745,ecliptic_longitude=4.82,"
        "psi=2.94"
    )
    noise = "--seed", 9, "--confusion-years", 1, "--reference-time", 4695176
    truth = simulate(tmp_path, "--set", source, *noise)
    draws = fit(tmp_path, "--seed", 9)["posterior"]["content"]
    assert max(draws["log_likelihood"]) > loglike_at(tmp_path, truth) - 1
    assert np.median(draws["chirp_mass"]) == pytest.approx(238207, rel=0.03)


def test_the_default_is_the_papers_source_and_the_seed_sets_a_draw(tmp_path):
    truth = simulate(tmp_path / "paper", "--zero-noise")
    assert truth["snr"] == pytest.approx(1544.93, abs=0.01)
    assert loglike_at(tmp_path / "paper", truth) == pytest.approx(truth["snr"] ** 2 / 2, abs=1e-3)

    def drawn(name, seed):
        truth = simulate(tmp_path / name, "--draw", "--seed", seed, "--set", "chi_1=0.5")
        assert truth["parameters"]["chi_1"] == 0.5
        return [(tmp_path / name / file).read_text() for file in ("case.toml", "data.txt")]

    first, again, other = drawn("a", 1), drawn("b", 1), drawn("c", 2)
    assert first == again
    assert first[0] != other[0]


def test_the_result_describes_the_sky(table4):
    summary = knell("fit", "case.toml", "--out", "r.json", "--method", "exact", cwd=table4).stdout
    result = json.loads((table4 / "r.json").read_text())
    ours, draws = result["meta_data"]["knell"], result["posterior"]["content"]
    modes = np.array(draws["sky_mode"], int)
    assert ours["sky_mode_weights"] == pytest.approx(np.bincount(modes, minlength=8) / len(modes))
    assert set(modes) == {0, 4}
    assert modes[np.argmax(draws["log_likelihood"])] == 0
    assert len(set(np.sign(draws["detector_latitude"]) * (modes - 2))) == 1

    # Two Gaussian modes share a density threshold, outside which each has the same mass.
    sky = np.array([draws["ecliptic_longitude"], np.sin(draws["ecliptic_latitude"])])
    area = 0
    for mode in 0, 4:
        cell = 2 * np.pi * np.sqrt(np.linalg.det(np.cov(sky[:, modes == mode])))
        area += cell * np.log(ours["sky_mode_weights"][mode] / 0.05)
    assert ours["sky_area_90_deg2"] == pytest.approx(np.degrees(np.degrees(area)), rel=0.1)
    assert f"{ours['sky_area_90_deg2']:.4g}" in summary
    assert f"{ours['sky_mode_weights'][4]:.3f}" in summary
    assert "warning" not in summary


@pytest.mark.parametrize("extension", ["json", "h5"])
def test_bilby_opens_the_result_and_agrees_on_its_priors(table4, extension):
    overrides = "theta_jn = { minimum = 0, maximum = 1.5 }\nchi_2 = { mean = 0, sigma = 0.5 }"
    edit(table4 / "case.toml", PRESET, overrides + "\nmass_ratio = 0.6355")
    path = table4 / f"result.{extension}"
    knell("fit", table4 / "case.toml", "--out", path)
    result = bilby.core.result.read_in_result(str(path))
    kinds = {name: type(prior).__name__ for name, prior in result.priors.items()}
    assert list(kinds) == MBHB_NAMES
    assert (kinds["theta_jn"], kinds["ecliptic_latitude"]) == ("Sine", "Cosine")
    assert (result.priors["chi_2"].minimum, result.fixed_parameter_keys) == (-1, ["mass_ratio"])
    free = {name: result.posterior[name].to_numpy() for name in result.search_parameter_keys}
    # bilby's Sine has the density sin(x) / 2 whatever its bounds.
    log_prior = result.priors.ln_prob(free, axis=0) - np.log((1 - np.cos(1.5)) / 2)
    assert np.allclose(log_prior, result.posterior["log_prior"])
    recomputed = loglike(table4, write_points(table4 / "points.txt", free))
    assert abs(recomputed - result.posterior["log_likelihood"]).max() < 0.1
    assert result.meta_data["knell"]["sky_mode_weights"][0] == 1


def test_threads_and_checkpoints_do_not_change_the_bytes(table4):
    fit(table4, "--threads", 1)
    arguments = "fit", "case.toml", "--out", "other.json", "--checkpoint", "state"
    for threads in 3, 2:
        done = knell(*arguments, "--threads", threads, cwd=table4)
        assert ("resuming" in done.stderr) == (threads == 2)
        assert without_timing(table4 / "other.json") == without_timing(table4 / "result.json")
    edit(table4 / "case.toml", GENERATION, "orbit_phase = 0.1")
    assert "other data" in refusal(*arguments, cwd=table4)


@pytest.mark.parametrize("domain", ["frequency", "time"])
def test_noise_alone_is_called_that(tmp_path, domain):
    assert "parameters" not in simulate(tmp_path, "--snr", 0, "--domain", domain)
    summary = knell("fit", "case.toml", "--out", "r.json", cwd=tmp_path).stdout
    result = json.loads((tmp_path / "r.json").read_text())
    assert result["log_bayes_factor"] < -3
    [advice] = result["meta_data"]["knell"]["advisories"]
    assert "favours noise alone" in advice
    assert advice in summary


@pytest.mark.parametrize(
    ("prior", "words"),
    [
        ("chirp_mass = { minimum = 1e5, maximum = 530800 }", "upper edge of the prior of chirp_m"),
        ("coalescence_time = { minimum = 30, maximum = 500 }", "lower edge of the prior of coales"),
        (
            "luminosity_distance = { minimum = 1e4, maximum = 46000 }",
            "upper edge of the prior of l",
        ),
    ],
)
def test_a_posterior_against_an_edge_is_reported(table4, prior, words):
    edit(table4 / "case.toml", PRESET, prior)
    [advice] = fit(table4)["meta_data"]["knell"]["advisories"]
    assert words in advice


def test_a_residual_far_above_the_noise_is_reported(tmp_path):
    simulate(tmp_path, "--confusion-years", 0.5)
    edit(tmp_path / "case.toml", "confusion_years = 0.5", "")
    assert "residual far above the noise" in advisories(fit(tmp_path))


def test_a_residual_far_below_the_noise_is_reported_unless_there_is_no_noise(table4):
    edit(table4 / "case.toml", '"taiji"', '"lisa"')
    assert "residual far below the noise" in advisories(fit(table4))
    simulate(table4 / "quiet", "--zero-noise")
    assert advisories(fit(table4 / "quiet")) == ""


def test_data_in_other_units_are_refused(table4):
    np.savetxt(table4 / "data.txt", np.loadtxt(table4 / "data.txt") * [1, *4 * [3e8]])
    assert "fractional frequency" in refusal("fit", "case.toml", "--out", "r.json", cwd=table4)


def test_a_source_far_outside_the_prior_is_named_when_the_fit_fails(tmp_path):
    simulate(tmp_path, "--set", "luminosity_distance=5000")
    edit(tmp_path / "case.toml", "[data]", "[sampler]\nmax_likelihood_calls = 100000\n[data]")
    message = knell("fit", "case.toml", "--out", "r.json", cwd=tmp_path, status=1).stderr
    assert "did not converge" in message
    assert "source may be outside the prior" in message


def test_a_short_series_keeps_the_merger_out_of_its_taper(tmp_path):
    # All but 1% of this source's SNR comes in its last two hours.
    late = "--set", "coalescence_time=860", "--zero-noise"
    whole = simulate(tmp_path / "day", *late)
    folder = tmp_path / "short"
    simulate(folder, *late, "--domain", "time", "--duration", 10800)
    lines = (folder / "case.toml").read_text().splitlines()
    (folder / "case.toml").write_text("\n".join(x for x in lines if "start_time" not in x))
    assert np.sqrt(2 * loglike_at(folder, whole)) == pytest.approx(whole["snr"], rel=0.02)


def test_a_loud_source_has_the_same_occam_factor_in_a_short_series_and_spectrum(tmp_path):
    loud = "--set", "luminosity_distance=7000", "--duration", 10800, "--zero-noise"
    log_occam_factors = []
    for domain in "frequency", "time":
        folder = tmp_path / domain
        truth = simulate(folder, *loud, "--domain", domain)
        result = fit(folder)
        log_occam_factors.append(result["log_bayes_factor"] - loglike_at(folder, truth))
        draws = {name: column[::200] for name, column in result["posterior"]["content"].items()}
        full = loglike(folder, write_points(folder / "points.txt", draws))
        assert np.sqrt(np.mean((draws["log_likelihood"] - full) ** 2)) < 0.3
    assert log_occam_factors[0] == pytest.approx(log_occam_factors[1], abs=2)


def test_a_fast_likelihood_that_the_window_spoils_is_reported(tmp_path):
    simulate(tmp_path, "--domain", "time", "--start-time", 29 * DAY - 3600)
    result = fit(tmp_path)
    assert "the fast likelihood is off by" in advisories(result)
    assert result["meta_data"]["knell"]["diagnostics"]["fast_likelihood_error"] > 1


def write_sangria(file, columns):
    file["obs/tdi"] = np.rec.fromarrays(columns, names="t,X,Y,Z")[:, None]


def write_radler(file, columns):
    file["H5LISA/PreProcess/TDIdata"] = columns.T


def write_taiji(file, columns):
    file["time"] = columns[0]
    for name, channel in zip(("X2", "Y2", "Z2"), columns[1:], strict=True):
        file[f"XYZ/{name}"] = -channel


@pytest.mark.parametrize(
    ("write", "generation"), [(write_sangria, 1), (write_radler, 1), (write_taiji, 2)]
)
def test_a_day_is_cut_from_a_longer_series_in_each_layout(tmp_path, write, generation):
    series = "--domain", "time", "--channels", "XYZ", "--tdi-generation", generation
    truth = simulate(tmp_path, *series, "--duration", 3 * DAY, "--zero-noise")
    with h5py.File(tmp_path / "data.h5", "w") as file:
        write(file, np.loadtxt(tmp_path / "data.txt").T)
    case = tmp_path / "case.toml"
    case.write_text(
        f'model = "mbhb"\n[source]\nreference_time = {30 * DAY}\n'
        '[data]\ndetector = "Taiji"\ntime_series = "data.h5"\n'
    )
    from_hdf5 = loglike_at(tmp_path, truth)
    result = fit(tmp_path)
    assert -2 * (result["log_noise_evidence"] + from_hdf5) < 1 < 1e6 < from_hdf5
    data = result["meta_data"]["knell"]["case"]["data"]
    assert (data["start_time"], data["duration"]) == (30 * DAY - 77760, DAY)
    assert (data["tdi_generation"], data["geometry"]) == (generation, "arrival")

    edit(case, "[data]", f"[data]\ntdi_generation = {3 - generation}")
    assert f"file holds generation {generation}" in refusal("loglike", case, "points.txt")
    edit(case, f"= {3 - generation}\n", f"= {generation}\n")
    edit(case, "data.h5", "data.txt")
    assert loglike_at(tmp_path, truth) == from_hdf5


def test_the_time_origin_band_and_noise_table_mean_what_they_say(tmp_path):
    folder, case = tmp_path, tmp_path / "case.toml"
    truth = simulate(folder, "--zero-noise")
    expected = loglike_at(folder, truth)
    f, *parts = np.loadtxt(folder / "data.txt").T
    channels = np.array(parts[::2]) + 1j * np.array(parts[1::2])
    a, e = channels * np.exp(-2j * np.pi * f * (30 * DAY - 77760))
    np.savetxt(folder / "data.txt", np.transpose([f, a.real, a.imag, e.real, e.imag]))
    edit(case, GENERATION, "time_origin = 0")
    assert loglike_at(folder, truth) == pytest.approx(expected, abs=1e-3)

    np.savetxt(folder / "psd.txt", np.transpose([f, np.full_like(f, 1e-41)]))
    band = "minimum_frequency = 0.00201\nmaximum_frequency = 0.00501"
    edit(case, "[data]", f'[data]\npsd_file = "psd.txt"\n{band}')
    power = 4 / DAY * (abs(channels[:, (f > 0.00201) & (f < 0.00501)]) ** 2).sum() / 1e-41
    assert loglike_at(folder, truth) == pytest.approx(power / 2, rel=1e-9)


def test_mergers_outside_the_data_are_pointed_out(tmp_path):
    truth = simulate(tmp_path, "--duration", 7200)
    points = write_points(tmp_path / "points.txt", truth["parameters"])
    warning = knell("loglike", tmp_path / "case.toml", points).stderr
    assert "2591136 to 2592864 s, and the data from 2585520 to 2592720 s, so some" in warning


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("reference_time = 2592000.0", "", "source.reference_time is missing"),
        ("reference_time = 2592000.0", "reference_time = 30", "hold none of the prior's signals"),
        ("reference_time = 2592000.0", "reference_time = 3e6", "hold none of the prior's signals"),
        ("start_time = 2514240.0", "", "data.start_time is missing"),
        ("start_time = 2514240.0", "start_time = inf", "start_time is inf"),
        ("duration = 86400.0", "duration = 43200", "duration is 43200; expected 86400"),
        ('"taiji"', '"tianquin"', "did you mean 'tianqin'?"),
        ('"taiji"', '"tianqin"\nconfusion_years = 1', "no fit for tianqin"),
        ("spectrum =", "spectra =", "did you mean 'spectrum'?"),
        ("spectrum =", "time_series =", "data.txt"),
        ("spectrum =", 'time_series = "a"\nspectrum =', "name one file"),
        ("data.txt", "absent.txt", "absent.txt"),
        (GENERATION, "tdi_generation = 3", "tdi_generation is 3"),
        (GENERATION, "confusion_years = 9", "expected 0, or 0.5 to 4 for taiji"),
        (GENERATION, 'geometry = "barycenter"', "did you mean 'barycentre'?"),
        (GENERATION, "minimum_frequency = 1", "no bin is between"),
        (GENERATION, 'psd_file = "psd.txt"', "covers only 0.001 to 0.01 Hz"),
        (PRESET, "mass_ratio = { minimum = 1, maximum = 10 }", ":7: prior.mass_ratio: the prior"),
        (PRESET, "chi_1 = 1.5", "within -1 to 1"),
        (PRESET, "theta_jn = { minimum = 0, maximum = 180 }", "<= pi, in radians"),
        (PRESET, "psi = { minimum = 0, maximum = 180 }", "one turn"),
        (PRESET, "distance = 1e4", "unknown key 'distance'"),
    ],
)
def test_a_fault_in_the_case_is_named(table4, old, new, words):
    (table4 / "psd.txt").write_text("1e-3 1e-41\n1e-2 1e-41\n")
    edit(table4 / "case.toml", old, new)
    message = refusal("fit", "case.toml", "--out", "r.json", cwd=table4)
    assert "case.toml" in message
    assert words in message


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ("--method nested", "flow-only"),
        ("--signal data.txt", "only a post-merger fit"),
    ],
)
def test_what_a_black_hole_fit_lacks_is_refused(table4, options, words):
    assert words in refusal("fit", "case.toml", "--out", "r.json", *options.split(), cwd=table4)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ("--chirp-mass 1e6", "--chirp-mass is only for --model postmerger"),
        ("--set chirpmass=1e6", "did you mean 'chirp_mass'?"),
        ("--set mass_ratio=2", "mass_ratio is 2; expected 0.01 to 1"),
        ("--set luminosity_distance=1", "too loud"),
        ("--set luminosity_distance=1e4 --snr 10", "not both"),
        ("--snr -1", "the SNR is -1"),
        ("--channels XYZ", "expected 2, A and E"),
        ("--duration 1e12", "expected two or more bins, up to"),
        ("--domain time --sample-step 1e-6", "expected at most"),
        ("--domain time --maximum-frequency 1", "above the Nyquist frequency"),
        ("--start-time 0", "hold none of the prior's signals"),
    ],
)
def test_a_fault_in_a_simulation_is_named_and_writes_nothing(tmp_path, options, words):
    assert words in refusal(*SIMULATE, "--out", tmp_path / "event", *options.split())
    assert not (tmp_path / "event").exists()


def test_a_black_hole_option_needs_its_model(tmp_path):
    assert "--draw is only for --model mbhb" in refusal("simulate", "--out", tmp_path, "--draw")
