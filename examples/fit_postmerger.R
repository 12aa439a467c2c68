# Simulates a remnant's signal in the two LIGO detectors and fits it, all in memory.
#
#   Rscript fit_postmerger.R
library(knell)

merger_s <- 1187008882
network <- detector_network(
  c("H1", "L1"),
  geocent_time_s = merger_s, ra_rad = 3.446, dec_rad = -0.408,
  window = "none" # Simulated noise is periodic.
)
event <- inject_signal(network, postmerger_waveform(c(-21, -2, 2700, 0, 1)), snr = 20)

model <- postmerger_model(
  network, event$strain,
  epoch_s = merger_s, offset_s = -network$duration_s / 2, oscillators = "peak"
)
priors <- postmerger_priors(chirp_mass_msun = 1.175, lambda_tilde = 800, oscillators = "peak")
fit <- fit_model(model, priors)

cat(sprintf("ln B = %.1f\n", fit$log_evidence))
cat(sprintf("spectral peak = %.1f Hz\n", mean(fit$draws$spectral_peak)))
