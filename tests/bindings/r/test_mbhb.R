test("the early inspiral has the leading order's amplitude and time", {
  f <- c(1e-6, 2e-6)
  wave <- mbhb_waveform(black_holes, f)
  mass_s <- 4e5 * 4.925491e-6
  expect_near(wave$amplitude_per_hz[2] / wave$amplitude_per_hz[1], 2^(-7 / 6), 2e-3)
  expect_near(wave$time_s / (-5 / 256 * mass_s^(-5 / 3) * (pi * f)^(-8 / 3)), 1, 0.01)
  expect_near(mbhb_waveform(black_holes, attr(wave, "peak_frequency_hz"))$time_s, 0, 1e-6)
})

test("a spectrum's E is a combination of X, Y and Z", {
  bins <- 100:110
  layout <- tdi_layout(first_bin = bins[1], time_origin_s = 0)
  xyz <- mbhb_response(taiji, black_holes, bins / 86400)
  e <- mbhb_simulate(taiji, layout, black_holes, length(bins))[, "E"]
  expect_near((xyz %*% c(1, -2, 1))[, 1] / sqrt(6) / e, 1, 1e-6)
})

test("without noise, the source has ln L = SNR^2 / 2", {
  data <- mbhb_simulate(taiji, spectrum_layout, black_holes, 2872)
  frequency_hz <- 9:2880 / 86400
  psd <- observatory_psd(taiji, frequency_hz)$AE
  power <- 4 * sum(Mod(data)^2 / psd) / 86400
  model <- mbhb_model(taiji, spectrum_layout, data[, c("E", "A")])
  expect_near(mbhb_snr(model, black_holes)^2 / power, 1, 1e-9)
  expect_near(log_likelihood(model, black_holes) / power, 0.5, 1e-9)

  noise <- data.frame(frequency_hz, psd_per_hz = 4 * psd)
  own <- observatory(reference_time_s = taiji$reference_time_s, noise = noise)
  expect_near(mbhb_snr(mbhb_model(own, spectrum_layout, data), black_holes)^2 / power, 1 / 4, 1e-9)
})

test("a time series has the same signal", {
  layout <- tdi_layout(domain = "time", channel_count = 3)
  model <- mbhb_model(taiji, layout, mbhb_simulate(taiji, layout, black_holes, 5760))
  expect_near(log_likelihood(model, black_holes) / model$log_noise_evidence, -1, 1e-4)
})

test("a blind fit finds the source", {
  model <- black_hole_model(noise_seed = 1)
  draws <- quick_fit(model)$draws
  expect_near(mean(draws$chirp_mass), 4e5, 4 * sd(draws$chirp_mass))
  fast <- mbhb_fast_model(model, draws)
  expect_near(log_likelihood(fast, draws), log_likelihood(model, draws), 0.2)
  moved <- mbhb_change_frame(taiji, draws, to = "detector")
  expect_near(moved[, "ecliptic_latitude"], draws$detector_latitude, 1e-9)
  sky <- mbhb_sky(taiji, draws, which.max(draws$log_likelihood))
  expect_near(sky$mode_weights, tabulate(draws$sky_mode + 1, 8) / nrow(draws), 1e-12)
})

test("changing a point's frame leaves the argument alone", {
  point <- unname(black_holes) + 0
  mbhb_change_frame(taiji, point, to = "detector")
  stopifnot(point == black_holes)
})

test("bad input is refused with its cause", {
  expect_failure(observatory_psd(observatory(mission = "lis"), 1e-3), "lis")
  expect_failure(tdi_layout(domain = "space"), "one of frequency, time")
  expect_failure(mbhb_model(taiji, spectrum_layout, matrix(0i, 2, 100)), "a column for each")
  expect_failure(mbhb_model(taiji, spectrum_layout, matrix(0, 100, 2)), "must be complex")
  expect_failure(mbhb_waveform(replace(black_holes, "chi_1", 2), 1e-3), "chi_1")
})
