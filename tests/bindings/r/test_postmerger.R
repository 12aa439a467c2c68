single_precision <- 1e-4 # In ln L.
network <- ligo()
waveform <- postmerger_waveform(remnant)
quiet <- inject_signal(network, waveform, add_noise = FALSE)
model <- remnant_model(quiet$strain)

test("the waveform is a damped oscillator", {
  t <- 0:1023 / 16384
  expect_near(waveform, 1e-21 * exp(-t / 0.01 + 1i * (2 * pi * 2700 * t * (1 + t) + 1)), 1e-31)
  stopifnot(identical(postmerger_waveform(rev(remnant)), waveform))
  expect_near(resample_waveform(t, waveform)[1:900], waveform[1:900], 1e-23)
})

test("without noise, the source has ln L = SNR^2 / 2", {
  expect_near(network_snr(network, waveform), quiet$snr, 1e-9)
  expect_near(log_likelihood(model, remnant), quiet$snr^2 / 2, single_precision)
  expect_near(model$log_noise_evidence, -quiet$snr^2 / 2, 1e-6)
  expect_near(fitting_factor(network, waveform, -2 * waveform), -1, 1e-12)
})

test("a gate takes a little of the SNR, from the data and the model alike", {
  gated <- postmerger_model(network, quiet$strain, merger_s, -0.0625, "peak", gate = "on")
  stopifnot(-gated$log_noise_evidence < 0.995 * quiet$snr^2 / 2)
  expect_near(log_likelihood(gated, remnant) / gated$log_noise_evidence, -1, 0.01)
})

test("a spectrum gives what its series does", {
  bins <- round(network$frequency_hz * network$duration_s) + 1
  spectrum <- mvfft(quiet$strain)[bins, ] / network$sample_rate_hz
  expect_near(log_likelihood(remnant_model(spectrum), remnant), quiet$snr^2 / 2, single_precision)
})

test("data go by their detectors' names", {
  swapped <- remnant_model(as.data.frame(quiet$strain[, c("L1", "H1")]))
  stopifnot(identical(log_likelihood(swapped, remnant), log_likelihood(model, remnant)))
  expect_failure(remnant_model(quiet$strain[, "H1", drop = FALSE]), "lack L1")
})

test("four times the PSD halves the SNR", {
  curve <- noise_curve("aLIGO")
  louder <- transform(curve, psd_per_hz = 4 * psd_per_hz)
  snr <- function(noise) network_snr(ligo(noise = list(H1 = noise, L1 = noise)), waveform)
  expect_near(snr(louder), snr("aLIGO") / 2, 1e-9)
  expect_failure(ligo(noise = list(V1 = curve)), "among H1, L1")
})

test("turning psi by 45 degrees trades the polarisations", {
  response <- function(psi) detector_response("H1", 3.446, -0.408, psi, merger_s)
  expect_near(response(pi / 4)[["f_plus"]], response(0)[["f_cross"]], 1e-12)
})

test("points go by name, in any container and on any threads", {
  table <- as.data.frame(as.list(remnant))[rep(1, 9), ]
  table$f_peak <- 2690:2698
  at_row <- function(row) log_likelihood(model, unlist(table[row, ]))
  singly <- vapply(1:9, at_row, 0)
  stopifnot(
    !anyDuplicated(singly),
    identical(log_likelihood(model, rev(table)), singly),
    identical(log_likelihood(model, as.matrix(rev(table))), singly),
    identical(log_likelihood(model, unname(as.matrix(table)), thread_pool(2)), singly),
    identical(unlist(parallel::mclapply(1:9, at_row)), singly),
    length(log_likelihood(model, table[0, ])) == 0
  )
})

test("a fit finds the signal", {
  event <- inject_signal(network, waveform, snr = 30, seed = 2)
  noisy <- remnant_model(event$strain)
  fit <- quick_fit(noisy, rev(remnant_priors))
  expect_near(fit$draws$log_likelihood, log_likelihood(noisy, fit$draws), 1e-8)
  expect_near(fit$draws$log_prior, log_prior(remnant_priors, fit$draws), 1e-10)
  expect_near(fit$draws$spectral_peak, spectral_peaks(noisy, fit$draws), 1e-9)
  peak_hz <- fit$draws$spectral_peak
  expect_near(mean(peak_hz), spectral_peaks(noisy, remnant), 4 * sd(peak_hz))
  median <- reconstruct_signal(noisy, fit$draws)$waveform[, "median"]
  stopifnot(fitting_factor(network, median, event$waveform) > 0.98)
})

test("the priors follow the prediction", {
  predicted <- predict_binary(chirp_mass_msun = 1.175, lambda_tilde = 800)
  paper <- postmerger_priors(chirp_mass_msun = 1.175, lambda_tilde = 800, preset = "paper")
  stopifnot(paper$f_peak$mean == predicted$f_peak_hz, paper$phase_2m0$kind == "periodic")
})

test("bad input is refused with its cause", {
  expect_failure(log_likelihood(network, remnant), "built-in model")
  expect_failure(log_likelihood(model, remnant[-3]), "lack f_peak")
  expect_failure(log_likelihood(model, rep(1, 10)), "10 values; expected 5")
  expect_failure(log_likelihood(model, replace(remnant, 2, NA)), "points")
  expect_failure(log_likelihood(model, letters[1:5]), "numeric")
  expect_failure(log_likelihood(model, lapply(remnant, factor)), "not factors")
  expect_failure(log_likelihood(model, remnant, pool = 2), "knell_pool")
  expect_failure(ligo(duration = 1), "no setting \"duration\".*duration_s")
  expect_failure(detector_network("H9", geocent_time_s = merger_s, ra_rad = 0, dec_rad = 0), "H9")
  expect_failure(postmerger_model(network, quiet$strain, merger_s - 0.0625), "whole number")
  expect_failure(fit_model(model, remnant_priors[-1]), "lack log10_amplitude_peak")
  expect_failure(fit_model(model, c(remnant_priors, box)), "no parameter x, y")
})

test("a model that is closed or restored is refused", {
  expect_failure(log_likelihood(unserialize(serialize(model, NULL)), remnant), "make it again")
  close(model)
  close(model)
  expect_failure(log_likelihood(model, remnant), "closed")
})

test("white noise of unit variance has a PSD of 2 over its rate", {
  set.seed(1)
  noise <- estimate_noise(rnorm(32 * 1024), 1024, merger_s = 16)
  expect_near(noise$frequency_hz, 0:512, 0)
  expect_near(mean(noise$psd_per_hz) * 512, 1, 0.05)
  expect_failure(estimate_noise(rnorm(512), 1024, 0.25), "too little strain")
})
