"""knell's likelihoods and priors, as bilby sees them."""

import pickle

import bbh
import bilby
import numpy as np
import pytest
from support import MERGER, QUICK, REMNANT, merger_in_taiji, remnant_priors

import knell.bilby
from knell import Prior

SKY = {"geocent_time": 1187008882.4375, "ra": 3.446, "dec": -0.408, "psi": 0.3}
GRID = {"duration": 0.125, "sampling_frequency": 16384, "start_time": 1187008882.375}
NAMES = knell.postmerger.parameter_names(["peak"])
TRUTH = dict(zip(NAMES, REMNANT, strict=True))


def source(time_s, **p):
    t = np.arange(len(time_s)) / GRID["sampling_frequency"]
    angle = 2 * np.pi * p["f_peak"] * t * (1 + p["alpha_peak"] * t) + p["phase_peak"]
    envelope = 10 ** p["log10_amplitude_peak"] * np.exp(-t / 10 ** p["log10_damping_time_peak"])
    envelope[len(t) // 2 :] = 0
    return {"plus": envelope * np.cos(angle), "cross": envelope * np.sin(angle)}


@pytest.fixture
def generator():
    made = bilby.gw.WaveformGenerator(
        **GRID, time_domain_source_model=source, parameter_conversion=lambda p: (p, [])
    )
    made.source_parameter_keys = set(NAMES)
    return made


@pytest.fixture
def interferometers(generator):
    bilby.core.utils.random.seed(1)
    made = bilby.gw.detector.InterferometerList(["H1", "L1", "V1"])
    for one, minimum_hz in zip(made, (500, 1000, 500), strict=True):
        one.minimum_frequency, one.maximum_frequency = minimum_hz, 4000
    made[0].strain_data.notch_list = [(2650, 2680)]
    made.set_strain_data_from_power_spectral_densities(**GRID)
    loud = TRUTH | SKY | {"log10_amplitude_peak": -20.4}
    made.inject_signal(waveform_generator=generator, parameters=loud, raise_error=False)
    return made


def ours(interferometers):
    return knell.bilby.PostmergerLikelihood(interferometers, **SKY, oscillators=["peak"])


def test_the_likelihood_is_bilbys_with_its_masks(interferometers, generator):
    theirs = bilby.gw.GravitationalWaveTransient(interferometers, generator)
    likelihood = pickle.loads(pickle.dumps(ours(interferometers)))
    assert likelihood.noise_log_likelihood() == pytest.approx(theirs.noise_log_likelihood())
    for shift_hz in (0, 20, -1800):
        point = TRUTH | {"f_peak": 2700 + shift_hz, "log10_amplitude_peak": -20.4}
        expected = theirs.log_likelihood_ratio(point | SKY)
        assert abs(expected) > 10
        assert likelihood.log_likelihood_ratio(point) == pytest.approx(expected, rel=1e-5)
        assert likelihood.log_likelihood(point) == pytest.approx(theirs.log_likelihood(point | SKY))


def test_a_moved_or_recalibrated_detector_is_refused(interferometers):
    interferometers[2].geometry.xarm_azimuth += 5
    with pytest.raises(knell.InvalidInputError, match="V1 is not placed"):
        ours(interferometers)
    interferometers[0].calibration_model = bilby.gw.calibration.CubicSpline("H1_", 500, 4000, 5)
    with pytest.raises(knell.InvalidInputError, match="H1 has a calibration model"):
        ours(interferometers)


def test_priors_keep_their_density_and_convert_back():
    priors = knell.mbhb.priors() | remnant_priors()
    priors |= {"a": Prior.log_uniform(1, 9), "b": Prior.normal(1, 2)}
    theirs = knell.bilby.to_prior_dict(priors)
    points = theirs.sample(20)
    np.testing.assert_allclose(theirs.ln_prob(points, axis=0), knell.log_prior(priors, points))
    assert {name: knell.bilby.priors.from_bilby(one) for name, one in theirs.items()} == priors


def test_dynesty_and_both_of_knells_routes_agree(interferometers, run_bilby):
    likelihood = ours(interferometers)
    priors = remnant_priors() | {
        "log10_damping_time_peak": Prior.fixed(-2),
        "alpha_peak": Prior.fixed(0.5),
        "f_peak": Prior.uniform(2600, 2800),
        "log10_amplitude_peak": Prior.uniform(-21, -20),
    }
    as_bilbys = knell.bilby.to_prior_dict(priors)
    own = run_bilby(likelihood, as_bilbys, **QUICK)
    direct = likelihood.model.sampler(priors, **QUICK).run()
    np.testing.assert_array_equal(own.posterior["f_peak"], direct["f_peak"])

    nested = run_bilby(likelihood, as_bilbys, sampler="dynesty", nlive=150, seed=1, **bbh.DYNESTY)
    as_bilbys["f_peak"] = bilby.core.prior.PowerLaw(0, 2600, 2800)
    general = run_bilby(likelihood, as_bilbys, **QUICK)
    for other in (nested, general):
        error = np.hypot(own.log_evidence_err, other.log_evidence_err)
        assert other.log_bayes_factor == pytest.approx(own.log_bayes_factor, abs=4 * error)
        spread_hz = direct["f_peak"].std()
        found_hz = other.posterior["f_peak"].mean()
        assert found_hz == pytest.approx(direct["f_peak"].mean(), abs=0.3 * spread_hz)


def test_a_black_hole_likelihood_takes_bilbys_parameters():
    likelihood = pickle.loads(pickle.dumps(knell.bilby.Likelihood(merger_in_taiji()[0])))
    truth = dict(zip(knell.mbhb.PARAMETER_NAMES, MERGER, strict=True))
    assert likelihood.log_likelihood_ratio(truth) > 1000
    assert likelihood.log_likelihood(truth) == pytest.approx(0, abs=1e-3)
