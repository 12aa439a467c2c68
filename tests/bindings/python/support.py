import numpy as np

import knell

QUICK = {"particles": 128, "effective_draws": 300}

SKY = {"geocent_time_s": 1187008882.43, "ra_rad": 3.446, "dec_rad": -0.408, "psi_rad": 0.3}
REMNANT = np.array([-21, -2, 2700, 0.5, 1])
MERGER = np.array([4e5, 0.7, 0.3, -0.2, 50, 1, 4e4, 0.8, 0.5, 2, 1])
TAIJI = knell.Observatory(reference_time_s=100 * 86400.0)


def remnant_in_ligo(add_noise=True):
    """A likelihood, and the injection that it holds."""
    network = knell.Network(["H1", "L1"], **SKY, window="none")
    waveform = knell.postmerger.waveform(REMNANT, network.sample_rate_hz, network.sample_count // 2)
    injection = network.inject(waveform, snr=20, add_noise=add_noise)
    return knell.postmerger.Likelihood(network, injection.strain, ["peak"]), injection


def remnant_priors():
    return knell.postmerger.priors(["peak"], chirp_mass_msun=1.175, lambda_tilde=800)


def merger_in_taiji(noise_seed=None):
    data = knell.mbhb.simulate_spectrum(TAIJI, MERGER, 2872, noise_seed=noise_seed, first_bin=9)
    return knell.mbhb.Likelihood(TAIJI, data, first_bin=9), data
