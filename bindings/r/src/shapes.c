/* The fields of each struct of knell.h. */

#include "record.h"

#define FIELD(name, type) \
  { #name, offsetof(STRUCT, name), FIELD_##type, NULL }
#define CHOICE(name, choices) \
  { #name, offsetof(STRUCT, name), FIELD_CHOICE, choices }

/* Every field takes 8 bytes, so a table that lacks one does not compile. */
#define RECORD(name, ...)                                                                 \
  static const field name##_fields[] = {__VA_ARGS__};                                     \
  _Static_assert(8 * LENGTH_OF(name##_fields) == sizeof(STRUCT), "differs from knell.h"); \
  const record name##_record = {name##_fields, LENGTH_OF(name##_fields)}

static const char* const kPriorKinds[] = {[KNELL_PRIOR_UNIFORM] = "uniform",
                                          [KNELL_PRIOR_PERIODIC] = "periodic",
                                          [KNELL_PRIOR_LOG_UNIFORM] = "log-uniform",
                                          [KNELL_PRIOR_NORMAL] = "normal",
                                          [KNELL_PRIOR_FIXED] = "fixed",
                                          [KNELL_PRIOR_SINE] = "sine",
                                          [KNELL_PRIOR_COSINE] = "cosine",
                                          NULL};
static const char* const kMethods[] = {[KNELL_METHOD_DEFAULT] = "exact",
                                       [KNELL_METHOD_FLOW] = "flow",
                                       [KNELL_METHOD_FLOW_ONLY] = "flow-only",
                                       NULL};
static const char* const kPhases[] = {[KNELL_PHASE_PRIOR] = "prior",
                                      [KNELL_PHASE_ANNEALING] = "annealing",
                                      [KNELL_PHASE_POSTERIOR] = "posterior",
                                      [KNELL_PHASE_FINISHED] = "finished",
                                      NULL};
static const char* const kVerdicts[] = {[KNELL_VERDICT_CONVERGED] = "converged",
                                        [KNELL_VERDICT_CALL_LIMIT] = "call-limit",
                                        [KNELL_VERDICT_EVIDENCE_DISAGREES] = "evidence-disagrees",
                                        [KNELL_VERDICT_APPROXIMATE] = "approximate",
                                        [KNELL_VERDICT_FLOW_FAILED] = "flow-failed",
                                        NULL};
static const char* const kWindows[] = {
    [KNELL_WINDOW_TUKEY] = "tukey", [KNELL_WINDOW_NONE] = "none", NULL};
static const char* const kSpectralTypes[] = {[KNELL_SPECTRAL_TYPE_I] = "I",
                                             [KNELL_SPECTRAL_TYPE_IB] = "Ib",
                                             [KNELL_SPECTRAL_TYPE_II] = "II",
                                             [KNELL_SPECTRAL_TYPE_III] = "III",
                                             NULL};
static const char* const kGeometries[] = {[KNELL_GEOMETRY_DEFAULT] = "default",
                                          [KNELL_GEOMETRY_BARYCENTRE] = "barycentre",
                                          [KNELL_GEOMETRY_ARRIVAL] = "arrival",
                                          NULL};
static const char* const kDomains[] = {
    [KNELL_DOMAIN_FREQUENCY] = "frequency", [KNELL_DOMAIN_TIME] = "time", NULL};
static const char* const kPaths[] = {
    [KNELL_PATH_TRIG] = "trig", [KNELL_PATH_LINEAR] = "linear", NULL};

#define STRUCT knell_prior
RECORD(prior, CHOICE(kind, kPriorKinds), FIELD(minimum, REAL), FIELD(maximum, REAL),
       FIELD(mean, REAL), FIELD(sigma, REAL));
#undef STRUCT

#define STRUCT knell_sampler_options
RECORD(sampler_options, FIELD(size, HIDDEN), FIELD(seed, SEED), CHOICE(method, kMethods),
       FIELD(particles, COUNT), FIELD(effective_draws, COUNT), FIELD(max_likelihood_calls, COUNT),
       FIELD(flow, FLOW));
#undef STRUCT

#define STRUCT knell_progress
RECORD(progress, CHOICE(phase, kPhases), FIELD(likelihood_calls, COUNT),
       FIELD(inverse_temperature, REAL), FIELD(effective_draws, REAL), FIELD(fraction_done, REAL));
#undef STRUCT

#define STRUCT knell_summary
RECORD(summary, CHOICE(verdict, kVerdicts), FIELD(draw_count, HIDDEN), FIELD(column_count, HIDDEN),
       FIELD(generations, COUNT), FIELD(likelihood_calls, COUNT), FIELD(log_evidence, REAL),
       FIELD(log_evidence_error, REAL), FIELD(annealing_log_evidence, REAL),
       FIELD(effective_draws, REAL), FIELD(jump_acceptance, REAL));
#undef STRUCT

#define STRUCT knell_response
RECORD(response, FIELD(f_plus, REAL), FIELD(f_cross, REAL), FIELD(delay_s, REAL));
#undef STRUCT

#define STRUCT knell_network_options
RECORD(network_options, FIELD(size, HIDDEN), FIELD(geocent_time_s, REAL), FIELD(ra_rad, REAL),
       FIELD(dec_rad, REAL), FIELD(psi_rad, REAL), FIELD(duration_s, REAL),
       FIELD(sample_rate_hz, REAL), FIELD(minimum_frequency_hz, REAL),
       FIELD(maximum_frequency_hz, REAL), CHOICE(window, kWindows), FIELD(roll_off_s, REAL));
#undef STRUCT

#define STRUCT knell_band
RECORD(band, FIELD(sample_count, COUNT), FIELD(first_bin, COUNT), FIELD(bin_count, COUNT));
#undef STRUCT

#define STRUCT knell_injection
RECORD(injection, FIELD(size, HIDDEN), FIELD(snr, REAL), FIELD(scale, REAL), FIELD(add_noise, FLAG),
       FIELD(seed, SEED));
#undef STRUCT

#define STRUCT knell_binary
RECORD(binary, FIELD(size, HIDDEN), FIELD(chirp_mass_msun, REAL), FIELD(lambda_tilde, REAL),
       FIELD(mass_1_msun, REAL), FIELD(mass_2_msun, REAL), FIELD(lambda_1, REAL),
       FIELD(lambda_2, REAL), FIELD(radius_km, REAL), CHOICE(spectral_type, kSpectralTypes));
#undef STRUCT

#define STRUCT knell_prediction
RECORD(prediction, FIELD(chirp_mass_msun, REAL), FIELD(lambda_tilde, REAL), FIELD(radius_km, REAL),
       CHOICE(spectral_type, kSpectralTypes), FIELD(f_peak_hz, REAL), FIELD(f_spiral_hz, REAL),
       FIELD(f_2m0_hz, REAL), FIELD(chirp_mass_outside_calibration, FLAG),
       FIELD(lambda_tilde_outside_calibration, FLAG), FIELD(prompt_collapse_likely, FLAG));
#undef STRUCT

#define STRUCT knell_observatory
RECORD(observatory, FIELD(size, HIDDEN), FIELD(mission, TEXT), FIELD(orbit_phase_rad, REAL),
       FIELD(rotation_phase_rad, REAL), FIELD(tdi_generation, COUNT), CHOICE(geometry, kGeometries),
       FIELD(reference_time_s, REAL), FIELD(confusion_years, REAL),
       FIELD(noise_frequency_hz, HIDDEN), FIELD(noise_psd_per_hz, HIDDEN),
       FIELD(noise_length, HIDDEN));
#undef STRUCT

#define STRUCT knell_tdi_layout
RECORD(tdi_layout, FIELD(size, HIDDEN), CHOICE(domain, kDomains), FIELD(channel_count, COUNT),
       FIELD(first_bin, COUNT), FIELD(step_s, REAL), FIELD(start_time_s, REAL),
       FIELD(duration_s, REAL), FIELD(time_origin_s, REAL), FIELD(minimum_frequency_hz, REAL),
       FIELD(maximum_frequency_hz, REAL));
#undef STRUCT

#define STRUCT knell_mbhb_info
RECORD(mbhb_info, FIELD(start_time_s, REAL), FIELD(duration_s, REAL),
       FIELD(minimum_frequency_hz, REAL), FIELD(maximum_frequency_hz, REAL),
       FIELD(bin_count, COUNT), FIELD(masked_bin_count, COUNT), FIELD(log_noise_evidence, REAL),
       FIELD(expected_noise_power, REAL), FIELD(node_count, COUNT), FIELD(error, REAL));
#undef STRUCT

#define STRUCT knell_mbhb_diagnostics
RECORD(mbhb_diagnostics, FIELD(search_snr, REAL), FIELD(node_count, COUNT),
       FIELD(fast_likelihood_error, REAL), FIELD(started_from_flow, FLAG));
#undef STRUCT

#define STRUCT knell_simulation_options
RECORD(simulation_options, FIELD(size, HIDDEN), FIELD(waveform_path, PATH),
       FIELD(waveform_format, TEXT), FIELD(total_mass_msun, REAL), FIELD(oscillators, TEXT),
       FIELD(parameters, TEXT), FIELD(snr, REAL), FIELD(distance_mpc, REAL), FIELD(detectors, TEXT),
       FIELD(noise, TEXT), FIELD(psd_path, PATH), FIELD(asd_path, PATH), FIELD(add_noise, FLAG),
       FIELD(seed, SEED), FIELD(geocent_time_s, REAL), FIELD(ra_rad, REAL), FIELD(dec_rad, REAL),
       FIELD(psi_rad, REAL), FIELD(duration_s, REAL), FIELD(sample_rate_hz, REAL),
       FIELD(minimum_frequency_hz, REAL), FIELD(maximum_frequency_hz, REAL),
       FIELD(overwrite, FLAG));
#undef STRUCT

#define STRUCT knell_mbhb_simulation_options
RECORD(mbhb_simulation_options, FIELD(size, HIDDEN), FIELD(parameters, TEXT), FIELD(draw, FLAG),
       FIELD(snr, REAL), FIELD(psd_path, PATH), FIELD(asd_path, PATH), FIELD(add_noise, FLAG),
       FIELD(seed, SEED), FIELD(overwrite, FLAG), FIELD(foreground, PATH),
       FIELD(population_size, COUNT));
#undef STRUCT

#define STRUCT knell_training_options
RECORD(training_options, FIELD(size, HIDDEN), FIELD(seed, SEED), CHOICE(path, kPaths),
       FIELD(rounds, COUNT), FIELD(batch_size, COUNT), FIELD(learning_rate, REAL),
       FIELD(embedding_width, COUNT), FIELD(embedding_blocks, COUNT), FIELD(width, COUNT),
       FIELD(blocks, COUNT));
#undef STRUCT

#define STRUCT knell_training_progress
RECORD(training_progress, FIELD(rounds_done, COUNT), FIELD(rounds, COUNT), FIELD(examples, COUNT),
       FIELD(training_loss, REAL), FIELD(validation_loss, REAL), FIELD(best_validation_loss, REAL));
#undef STRUCT
