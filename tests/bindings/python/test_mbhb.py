import dataclasses
import pickle

import lal
import lalsimulation
import numpy as np
import pytest
from support import MERGER, QUICK, TAIJI, merger_in_taiji

import knell
from knell import mbhb

FREQUENCY_HZ = np.arange(9, 9 + 2872) / 86400


def test_the_amplitude_is_lals():
    chirp_mass, ratio, chi_1, chi_2 = MERGER[:4]
    mass_kg = chirp_mass * (1 + ratio) ** 0.2 / ratio**0.6 * lal.MSUN_SI
    frequencies = lal.CreateREAL8Vector(1000)
    frequencies.data = FREQUENCY_HZ[:1000]
    plus, _ = lalsimulation.SimInspiralChooseFDWaveformSequence(
        *(0, mass_kg, ratio * mass_kg, 0, 0, chi_1, 0, 0, chi_2, 1e-3),
        *(MERGER[6] * 1e6 * lal.PC_SI, 0, None, lalsimulation.IMRPhenomD, frequencies),
    )
    found = mbhb.waveform(MERGER, frequencies.data)
    np.testing.assert_allclose(found.amplitude_per_hz, np.abs(plus.data.data), rtol=1e-4)
    at_peak = mbhb.waveform(MERGER, [found.peak_frequency_hz])
    assert (at_peak.phase_rad[0], at_peak.time_s[0]) == pytest.approx((0, 0), abs=1e-6)


def test_the_likelihood_is_the_sum_over_bins():
    likelihood, signal = merger_in_taiji()
    power = 4 / 86400 * np.sum(np.abs(signal) ** 2 / TAIJI.psd(FREQUENCY_HZ)[0])
    assert likelihood(MERGER) == pytest.approx(power / 2, rel=1e-6)
    assert likelihood.snr(MERGER) ** 2 == pytest.approx(power, rel=1e-6)
    assert likelihood.log_noise_evidence == pytest.approx(-power / 2, rel=1e-6)

    x, _, z = mbhb.response(TAIJI, MERGER, FREQUENCY_HZ, likelihood.info.start_time_s)
    in_segment = mbhb.waveform(MERGER, FREQUENCY_HZ).time_s > -0.8 * 86400
    np.testing.assert_allclose((z - x)[in_segment] / np.sqrt(2), signal[0, in_segment], rtol=1e-6)


def test_own_noise_is_used_and_pickled():
    likelihood, signal = merger_in_taiji()
    noise = FREQUENCY_HZ, 4 * TAIJI.psd(FREQUENCY_HZ)[0]
    noisier = mbhb.Likelihood(dataclasses.replace(TAIJI, noise=noise), signal, first_bin=9)
    signal[:], noise[1][:] = 0, 1
    assert pickle.loads(pickle.dumps(noisier))(MERGER) == pytest.approx(likelihood(MERGER) / 4)


def test_a_series_has_the_snr_of_its_spectrum():
    series = mbhb.simulate_series(TAIJI, MERGER, 5760, tdi="XYZ", step_s=15)
    likelihood = mbhb.Likelihood(TAIJI, series, step_s=15)
    assert likelihood(MERGER) == pytest.approx(merger_in_taiji()[0](MERGER), rel=0.01)


def test_frames_and_times_change_and_change_back():
    seen = mbhb.change_frame(TAIJI, MERGER, to="detector")
    assert abs(seen[4] - MERGER[4]) > 1
    np.testing.assert_allclose(mbhb.change_frame(TAIJI, seen, to="barycentre"), MERGER)
    np.testing.assert_allclose(mbhb.sky_images(seen)[4, 8], -seen[8])

    later = dataclasses.replace(TAIJI, reference_time_s=2e7)
    moved, jacobian = mbhb.move_reference_time(TAIJI, MERGER, 2e7)
    back, inverse = mbhb.move_reference_time(later, moved, TAIJI.reference_time_s)
    np.testing.assert_allclose([*back, jacobian * inverse], [*MERGER, 1])


def test_a_blind_fit_finds_the_source():
    likelihood, _ = merger_in_taiji(noise_seed=1)
    run = likelihood.sampler(mbhb.priors(), **QUICK)
    posterior = run.run()
    masses = posterior["chirp_mass"]
    assert masses.mean() == pytest.approx(MERGER[0], abs=4 * masses.std())
    assert masses.std() < 0.02 * MERGER[0]
    assert mbhb.diagnostics(run).search_snr == pytest.approx(likelihood.snr(MERGER), rel=0.05)

    best = int(posterior["log_likelihood"].argmax())
    shares = np.bincount(posterior["sky_mode"].astype(int), minlength=8) / len(masses)
    assert mbhb.sky(TAIJI, posterior, best).mode_weights == pytest.approx(shares)

    points = posterior.points[:64]
    fast = pickle.loads(pickle.dumps(mbhb.FastLikelihood(likelihood, points)))
    assert fast.info.node_count < likelihood.info.node_count / 4
    np.testing.assert_allclose(fast(points), likelihood(points), atol=0.1)


def test_a_prior_is_cut_to_its_range_or_refused():
    assert mbhb.priors({"chi_1": knell.Prior.normal(0, 1)})["chi_1"].maximum == 1
    with pytest.raises(knell.InvalidInputError, match="mass_ratio"):
        mbhb.priors({"mass_ratio": knell.Prior.uniform(0.5, 2)})
