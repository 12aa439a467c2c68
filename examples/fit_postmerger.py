"""Simulates a remnant's signal in the two LIGO detectors and fits it, all in memory."""

import knell
from knell import postmerger

# Simulated noise is periodic, so it needs no window.
network = knell.Network(
    ["H1", "L1"], geocent_time_s=1187008882, ra_rad=3.446, dec_rad=-0.408, window="none"
)
truth = [-21, -2, 2700, 0, 1]
waveform = postmerger.waveform(truth, network.sample_rate_hz, network.sample_count // 2)
injection = network.inject(waveform, snr=20)

likelihood = postmerger.Likelihood(network, injection.strain, ["peak"])
priors = postmerger.priors(["peak"], chirp_mass_msun=1.175, lambda_tilde=800)
posterior = likelihood.sampler(priors, pool=knell.Pool()).run()

print(f"ln B = {posterior.summary.log_evidence:.1f}")
print(f"spectral peak = {posterior['spectral_peak'].mean():.1f} Hz")
