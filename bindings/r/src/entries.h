/* The functions that R calls, with their numbers of arguments. In R, `r_name` is `C_name`. */
#ifndef KNELL_R_ENTRIES_H
#define KNELL_R_ENTRIES_H

#include "handle.h"
#include "record.h"

/* clang-format off */
#define FOR_EACH_ENTRY(DO) \
  DO(version, 0) DO(close, 1) DO(pool, 1) DO(log_prior, 2) DO(log_likelihood, 3) \
  /* sampler.c */ \
  DO(create_sampler, 5) DO(sampler_options, 1) DO(ask, 2) DO(tell, 2) DO(step, 1) DO(progress, 1) \
  DO(summary, 1) DO(draws, 1) DO(save_checkpoint, 2) DO(load_checkpoint, 2) \
  /* ground.c */ \
  DO(detector_response, 5) DO(noise_curve, 1) DO(network, 1) DO(add_detector, 4) DO(band, 1) \
  DO(set_data, 5) DO(network_snr, 2) DO(fitting_factor, 3) DO(inject, 4) DO(estimate_noise, 4) \
  /* postmerger.c */ \
  DO(predict_binary, 1) DO(postmerger_priors, 4) DO(postmerger_waveform, 3) DO(resample, 4) \
  DO(postmerger, 2) DO(postmerger_noise_evidence, 1) DO(spectral_peaks, 3) DO(reconstruct, 4) \
  /* mbhb.c */ \
  DO(observatory, 1) DO(observatory_psd, 2) DO(tdi_layout, 1) DO(mbhb_priors, 0) \
  DO(mbhb_waveform, 2) DO(mbhb_response, 4) DO(mbhb_simulate, 5) DO(change_frame, 3) \
  DO(mbhb_sky, 3) DO(mbhb, 3) DO(mbhb_fast, 2) DO(mbhb_info, 1) DO(mbhb_snr, 3) \
  DO(mbhb_diagnostics, 1) \
  /* flow.c */ \
  DO(pair_trainer, 4) DO(mbhb_trainer, 5) DO(case_trainer, 3) DO(train, 1) \
  DO(training_progress, 1) DO(save_trainer, 2) DO(load_trainer, 2) DO(trained_flow, 1) \
  DO(read_flow, 1) DO(check_flow_path, 1) DO(write_flow, 2) DO(flow_shape, 1) DO(flow_draws, 5) \
  DO(flow_log_density, 4) \
  /* files.c */ \
  DO(read_case, 1) DO(advisories, 1) DO(case_columns, 1) DO(read_points, 2) \
  DO(check_result_path, 1) DO(result, 4) DO(describe, 1) DO(write_result, 3) \
  DO(simulate_postmerger_case, 3) DO(simulate_mbhb_case, 4)
/* clang-format on */

#define ARGUMENTS_0 void
#define ARGUMENTS_1 SEXP
#define ARGUMENTS_2 SEXP, SEXP
#define ARGUMENTS_3 SEXP, SEXP, SEXP
#define ARGUMENTS_4 SEXP, SEXP, SEXP, SEXP
#define ARGUMENTS_5 SEXP, SEXP, SEXP, SEXP, SEXP
#define AS_DECLARATION(name, count) SEXP r_##name(ARGUMENTS_##count);
FOR_EACH_ENTRY(AS_DECLARATION)

/* From a list of the settings and a noise table's two columns. */
knell_observatory as_observatory(SEXP parts);
knell_band band_of(SEXP network);

#endif
