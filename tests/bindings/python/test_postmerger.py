import pickle
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from support import QUICK, REMNANT, SKY, remnant_in_ligo, remnant_priors

import knell
from knell import postmerger

POINTS = REMNANT + np.random.default_rng(1).normal(size=(200, 5)) * [0.2, 0.2, 30, 1, 1]


@pytest.fixture(scope="module")
def likelihood():
    return remnant_in_ligo()[0]


def oscillator(time_s):
    log10_amplitude, log10_damping_time, f_hz, alpha, phase = REMNANT
    angle = 2 * np.pi * f_hz * time_s * (1 + alpha * time_s) + phase
    return 10**log10_amplitude * np.exp(-time_s / 10**log10_damping_time + 1j * angle)


def test_the_waveform_is_a_damped_oscillator():
    expected = oscillator(np.arange(500) / 16384)
    np.testing.assert_allclose(postmerger.waveform(REMNANT, 16384, 500), expected, rtol=1e-9)


def test_a_simulation_is_resampled_from_its_merger():
    time_s = np.arange(-1000, 8000) / 2**18
    strain = oscillator(time_s) * np.exp(np.minimum(time_s, 0) * 1000)
    found = postmerger.resample(time_s, strain, 16384, 256)
    np.testing.assert_allclose(found[30:], oscillator(np.arange(30, 256) / 16384), rtol=0.02)


def test_the_prediction_is_the_papers_relation():
    prediction = postmerger.predict(chirp_mass_msun=1.2, lambda_tilde=400, spectral_type="Ib")
    assert prediction.f_peak_hz == pytest.approx(1e3 * (1.392 - 0.108 * 1.2 + 51.70 / 20) / 1.2)
    assert prediction.spectral_type == "Ib"
    assert prediction.chirp_mass_outside_calibration is False


def test_a_gate_hides_what_precedes_the_merger():
    network = knell.Network(["H1"], **SKY, window="none")
    strain = network.inject(oscillator(np.arange(1024) / 16384), snr=20).strain
    glitch = np.zeros_like(strain)
    glitch[0, 500] = 1e-19

    def change(gate):
        with_it, without = (
            postmerger.Likelihood(network, d, ["peak"], gate=gate)
            for d in (strain + glitch, strain)
        )
        assert pickle.loads(pickle.dumps(without)).is_gated == (gate == "on")
        return abs(with_it.log_noise_evidence - without.log_noise_evidence)

    assert change("on") < 0.01 * change("auto")


def test_without_noise_the_truth_has_half_the_squared_snr():
    likelihood, injection = remnant_in_ligo(add_noise=False)
    network = likelihood.network
    truth = REMNANT + np.array([np.log10(injection.scale), 0, 0, 0, 0])
    assert likelihood(truth) == pytest.approx(200, rel=1e-6)
    assert likelihood.log_noise_evidence == pytest.approx(-200, rel=1e-6)
    assert network.snr(injection.waveform) == pytest.approx(20)
    assert network.fitting_factor(injection.waveform, -injection.waveform) == pytest.approx(-1)
    assert likelihood.spectral_peak_hz(truth) == pytest.approx(2700, abs=40)


def test_the_inner_product_uses_the_noise_that_is_given():
    flat = ([1, 8192], [1e-46, 1e-46])
    network = knell.Network(["H1", "V1"], noise={"H1": "ET-D", "V1": flat}, **SKY)
    ones = np.full(len(network.frequency_hz), 1e-23)
    assert network.inner_product("V1", ones, ones) == pytest.approx(4 * len(ones) / 0.125)
    psd = np.interp(network.frequency_hz, *knell.ground.noise_curve("ET-D"))
    assert network.inner_product("H1", ones, ones) == pytest.approx(32 * sum(ones**2 / psd), 0.01)
    assert len(knell.ground.noise_curve(knell.ground.default_noise("K1"))[0]) > 100


def test_a_spectrum_gives_what_its_series_does(likelihood):
    network, strain = likelihood.network, remnant_in_ligo()[1].strain
    spectra = np.fft.rfft(strain)[:, network.bins] / network.sample_rate_hz
    start = {"epoch_s": 1187008882, "start_time_s": SKY["geocent_time_s"] % 1 - 0.0625}
    same = postmerger.Likelihood(network, spectra, ["peak"], **start)
    np.testing.assert_allclose(same(POINTS), likelihood(POINTS), rtol=1e-9)


def test_points_may_come_in_any_form(likelihood):
    values = likelihood(POINTS)
    by_name = dict(zip(likelihood.parameter_names, POINTS.T, strict=True))
    assert isinstance(likelihood(POINTS[3]), float)
    assert likelihood(POINTS[3].tolist()) == values[3]
    assert likelihood(POINTS[:0]).shape == (0,)
    np.testing.assert_array_equal(likelihood(np.asfortranarray(POINTS)[::2]), values[::2])
    np.testing.assert_array_equal(likelihood(dict(reversed(by_name.items()))), values)


def test_threads_share_a_likelihood_and_a_pickle_copies_it(likelihood):
    values, pool = likelihood(POINTS), knell.Pool(2)
    with ThreadPoolExecutor(4) as threads:
        np.testing.assert_array_equal(list(threads.map(likelihood, POINTS)), values)
        for batch in threads.map(lambda _: likelihood(POINTS, pool=pool), range(8)):
            np.testing.assert_array_equal(batch, values)
    np.testing.assert_array_equal(pickle.loads(pickle.dumps(likelihood))(POINTS), values)


@pytest.mark.parametrize("method", ["exact", "flow"])
def test_a_fit_recovers_the_signal(method):
    likelihood, injection = remnant_in_ligo()
    shuffled = dict(reversed(remnant_priors().items()))
    posterior = likelihood.sampler(shuffled, method=method, **QUICK).run()
    assert posterior["f_peak"].mean() == pytest.approx(2700, abs=4 * posterior["f_peak"].std())
    np.testing.assert_allclose(posterior["log_likelihood"], likelihood(posterior), rtol=1e-9)
    median = likelihood.reconstruct(posterior).waveforms[1]
    assert likelihood.network.fitting_factor(median, injection.waveform) > 0.98


@pytest.mark.parametrize(
    ("action", "message"),
    [
        (lambda it: it(POINTS.T), r"shape \(5, 200\)"),
        (lambda it: it({"f_peak": 1}), "lacks the parameter 'log10_amplitude_peak'"),
        (lambda it: it(REMNANT * np.nan), "points"),
        (lambda it: it.sampler({}), "lacks 'log10_amplitude_peak'"),
        (lambda it: it.sampler(remnant_priors() | {"f": None}), "unknown 'f'"),
        (lambda it: postmerger.Likelihood(it.network, np.zeros((1, 2048))), "each of H1, L1"),
        (lambda it: postmerger.Likelihood(it.network, np.zeros((2, 9))), "does not hold"),
        (lambda it: it.network.fitting_factor([1, 2], [1]), "a has 2 elements and b 1"),
        (lambda _: knell.Network(["H2"], **SKY), "H1"),
        (lambda _: knell.Network(["H1"], noise={"L1": "A+"}, **SKY), "no 'L1'"),
        (lambda _: knell.Network(["H1"], noise={"H1": ([1, 2], [1])}, **SKY), "2 frequencies"),
        (lambda _: postmerger.priors("peak"), "list of distinct names"),
    ],
)
def test_bad_input_is_refused(likelihood, action, message):
    with pytest.raises(knell.InvalidInputError, match=message):
        action(likelihood)


def test_estimated_noise_takes_a_line_out_of_long_strain():
    rate_hz, psd_per_hz = 16384, 1e-46
    time_s = np.arange(8 * rate_hz) / rate_hz
    white = np.random.default_rng(1).normal(size=len(time_s)) * np.sqrt(psd_per_hz * rate_hz / 2)
    strain = white + 1e-20 * np.cos(2 * np.pi * 1001.3 * time_s)
    noise = knell.ground.estimate_noise(strain, rate_hz, merger_s=4)
    assert np.median(noise[1]) == pytest.approx(psd_per_hz, rel=0.02, abs=0)
    network = knell.Network("H1", noise={"H1": noise}, **SKY)
    start_s = SKY["geocent_time_s"] - 4
    likelihood = postmerger.Likelihood(network, [strain], start_time_s=start_s)
    # Each bin of Gaussian noise adds 1 to -ln Z, on average.
    assert -likelihood.log_noise_evidence == pytest.approx(len(network.frequency_hz), rel=0.15)
