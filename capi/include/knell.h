/* knell: Bayesian parameter estimation for gravitational-wave mergers. C99.
 *
 * These rules hold for every function:
 *  - It returns KNELL_OK or says why not. Its last argument is the caller's buffer for the message,
 *    and may be null. Nothing aborts, prints or touches signals.
 *  - An array belongs to the caller, is not kept, and is followed by its length in elements.
 *    Matrices are row-major. A complex number is two doubles, so it counts twice in a length.
 *  - Text is UTF-8 and ends with a NUL.
 *  - A handle comes back through a pointer, which is set to null on failure. Its `_free` accepts
 *    null. Handles may be freed in any order. Threads may share one through const pointers.
 *  - A struct that starts with `size` must be filled by its `_init` first, so that it can grow.
 *    Where a double in it is optional, NaN means "not given".
 *  - Where a pool is taken, null means the calling thread alone. No result depends on the pool.
 */
#ifndef KNELL_H
#define KNELL_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif
#ifdef __GNUC__
#pragma GCC visibility push(default)
#endif

/* ---- Status and version ---------------------------------------------------------------------- */

/* 10000 major + 100 minor + patch. */
#define KNELL_VERSION 100

typedef int32_t knell_status;
enum {
  KNELL_OK = 0,
  KNELL_INVALID_INPUT = 1,      /* An argument, or a file that is read, is at fault. */
  KNELL_INVALID_LIKELIHOOD = 2, /* It is NaN or +inf somewhere, or zero almost everywhere. */
  KNELL_WRONG_STATE = 3,        /* A call out of order. */
  KNELL_CANCELLED = 4,          /* A callback asked to stop. */
  KNELL_NOT_CONVERGED = 5,      /* The run ended, but its draws and evidence are not fit for use. */
  KNELL_OUT_OF_MEMORY = 6,
  KNELL_SYSTEM_ERROR = 7, /* Such as a full disk. */
  KNELL_INTERNAL_ERROR = 8
};

#define KNELL_MESSAGE_SIZE 2048
typedef struct knell_error {
  char message[KNELL_MESSAGE_SIZE];
} knell_error;

/* The library's own KNELL_VERSION, and the same as static text such as "0.1.0". */
knell_status knell_version_get(int64_t* version, const char** text, knell_error* error);

/* Checks, in about a second, that this build and CPU give this release's recorded bytes (see
 * docs/determinism.md). If not, the status is KNELL_INTERNAL_ERROR. Either way a report for people
 * goes to `report`, cut to its capacity, for which KNELL_MESSAGE_SIZE is enough. */
knell_status knell_selftest_run(int64_t thread_count, char* report, int64_t capacity,
                                knell_error* error);

/* ---- Threads --------------------------------------------------------------------------------- */

/* Calls on one pool from several threads take turns. In a forked child, the parent's pool works
 * but has no threads. */
typedef struct knell_pool knell_pool;

/* Up to 1024 threads, the caller's included; 0 means one for each core in the affinity mask. */
knell_status knell_pool_create(int64_t thread_count, knell_pool** pool, knell_error* error);

/* The threads are joined once the samplers that use them are freed too. */
void knell_pool_free(knell_pool* pool);

/* Calls `task` for each index below `count`, in any order. It must return normally, and must not
 * use the same pool. */
typedef void (*knell_task_function)(int64_t index, void* context);
knell_status knell_pool_run(const knell_pool* pool, int64_t count, knell_task_function task,
                            void* context, knell_error* error);

/* ---- Without a heap -------------------------------------------------------------------------- */

/* From now on, this thread's networks, likelihoods and samplers take their memory from `buffer`,
 * which is kept. One that does not fit gives KNELL_OUT_OF_MEMORY. These still use the heap: pools,
 * foregrounds, flows, files, the message of a failure, and the plans of Fourier transforms. So give
 * data as spectra, and a post-merger segment a power of two of samples, 256 or more. */
knell_status knell_workspace_begin(void* buffer, int64_t capacity, knell_error* error);

/* Gives the buffer back, once every handle that was made or used in it is freed. Writes the most
 * bytes that it held, unless `peak_bytes` is null. */
knell_status knell_workspace_end(int64_t* peak_bytes, knell_error* error);

/* ---- Priors ---------------------------------------------------------------------------------- */

enum {
  KNELL_PRIOR_UNIFORM = 0,
  KNELL_PRIOR_PERIODIC = 1, /* Uniform, with its two ends joined. */
  KNELL_PRIOR_LOG_UNIFORM = 2,
  KNELL_PRIOR_NORMAL = 3, /* Cut at its bounds, which may be infinite. */
  KNELL_PRIOR_FIXED = 4,  /* At `minimum`. */
  KNELL_PRIOR_SINE = 5,   /* Density sin x, within 0 to pi. */
  KNELL_PRIOR_COSINE = 6  /* Density cos x, within -pi/2 to pi/2. */
};

typedef struct knell_prior {
  int64_t kind;
  double minimum, maximum;
  double mean, sigma; /* Of a normal, before it is cut. */
} knell_prior;

/* Checks the priors, and writes their joint log density at each point: a row of `dimension`. */
knell_status knell_prior_evaluate(const knell_prior* priors, int64_t dimension,
                                  const double* points, int64_t points_length, double* log_density,
                                  int64_t count, knell_error* error);

/* ---- The sampler ----------------------------------------------------------------------------- */

enum {
  KNELL_METHOD_DEFAULT = 0, /* "exact": a built-in model's own moves, or else the flow's. */
  /* "flow": as exact. Black holes start from a trained flow's draws, and fall back on the blind
   * search if it fails. A post-merger gets flow-preconditioned moves too. */
  KNELL_METHOD_FLOW = 1,
  /* "flow-only", for black holes: `effective_draws` approximate draws of a trained flow. */
  KNELL_METHOD_FLOW_ONLY = 2
};

/* A trained flow; see "Flow matching" below. It never changes. */
typedef struct knell_flow knell_flow;

/* A count of 0 leaves the choice to knell. */
typedef struct knell_sampler_options {
  int64_t size;
  uint64_t seed;
  int64_t method;
  int64_t particles;            /* 64 to 65536. The largest batch of likelihood calls. */
  int64_t effective_draws;      /* Wanted for every parameter. Up to 2^20. */
  int64_t max_likelihood_calls; /* A run that has not converged by then ends and says so. */
  const knell_flow* flow;       /* For black holes. Null selects the built-in one, for Taiji. */
} knell_sampler_options;
knell_status knell_sampler_options_init(knell_sampler_options* options, int64_t size,
                                        knell_error* error);

enum {
  KNELL_PHASE_PRIOR = 0,
  KNELL_PHASE_ANNEALING = 1,
  KNELL_PHASE_POSTERIOR = 2,
  KNELL_PHASE_FINISHED = 3
};

typedef struct knell_progress {
  int64_t phase;
  int64_t likelihood_calls;
  double inverse_temperature;
  double effective_draws;
  double fraction_done; /* A guess, from 0 to 1. */
} knell_progress;

enum {
  KNELL_VERDICT_CONVERGED = 0,
  KNELL_VERDICT_CALL_LIMIT = 1,         /* The calls ran out before the chains were well mixed. */
  KNELL_VERDICT_EVIDENCE_DISAGREES = 2, /* Annealing saw posterior mass that the draws lack. */
  KNELL_VERDICT_APPROXIMATE = 3,        /* Flow-only's draws, with KNELL_OK. The evidence is NaN. */
  KNELL_VERDICT_FLOW_FAILED = 4 /* Flow-only found no signal that it knows, and has no draws. */
};

typedef struct knell_summary {
  int64_t verdict;
  int64_t draw_count, column_count; /* The shape of knell_sampler_get_draws's table. */
  int64_t generations, likelihood_calls;
  double log_evidence, log_evidence_error; /* Of a likelihood ratio, that is the Bayes factor. */
  double annealing_log_evidence;           /* A second, rougher estimate. */
  double effective_draws;                  /* The least among the parameters and ln L. */
  double jump_acceptance;                  /* Of independent proposals at the posterior. */
} knell_summary;

typedef struct knell_sampler knell_sampler;

/* A sampler of the caller's likelihood, in 1 to 128 dimensions. `options` may be null. `data` is
 * any bytes that identify the likelihood, or none: a checkpoint made with others is refused. */
knell_status knell_sampler_create(const knell_prior* priors, int64_t dimension,
                                  const knell_sampler_options* options, const void* data,
                                  int64_t data_length, const knell_pool* pool,
                                  knell_sampler** sampler, knell_error* error);
void knell_sampler_free(knell_sampler* sampler);

/* The options in force, with no count left at 0, and a null `flow`. */
knell_status knell_sampler_get_options(const knell_sampler* sampler, knell_sampler_options* options,
                                       knell_error* error);

/* Writes the next `*count` points, which may be none. There is always room for them in `particles`
 * times `dimension` elements. Asking again gives the same points. */
knell_status knell_sampler_ask(const knell_sampler* sampler, double* points, int64_t capacity,
                               int64_t* count, knell_error* error);

/* Takes their log-likelihoods, which may be -inf. A NaN or +inf is reported with its point, and
 * leaves the sampler as it was. */
knell_status knell_sampler_tell(knell_sampler* sampler, const double* log_likelihood, int64_t count,
                                knell_error* error);

/* In place of ask and tell, for a built-in model's sampler. Most steps take under a tenth of a
 * second; a black-hole fit's search takes longer. */
knell_status knell_sampler_step(knell_sampler* sampler, knell_error* error);

/* Callbacks run on the calling thread, and return 0 to go on or anything else to cancel. */
typedef int32_t (*knell_likelihood_function)(const double* points, int64_t count, int64_t dimension,
                                             double* log_likelihood, void* context);
typedef int32_t (*knell_progress_function)(const knell_progress* progress, void* context);

/* Samples to the end, or goes on after KNELL_CANCELLED. `likelihood` is null for a built-in model.
 * `on_progress` may be null; it follows each step, and may save a checkpoint. */
knell_status knell_sampler_run(knell_sampler* sampler, knell_likelihood_function likelihood,
                               knell_progress_function on_progress, void* context,
                               knell_error* error);

knell_status knell_sampler_get_progress(const knell_sampler* sampler, knell_progress* progress,
                                        knell_error* error);

#define KNELL_TRACE_COLUMN_COUNT 6
#define KNELL_TRACE_MAX_ROWS 256

/* Writes `*count` evenly spaced steps of the run so far. A row has the likelihood calls, the
 * inverse temperature, the 5%, 50% and 95% points of the particles' ln L, and the effective draws.
 */
knell_status knell_sampler_get_trace(const knell_sampler* sampler, double* steps, int64_t capacity,
                                     int64_t* count, knell_error* error);

/* These two need KNELL_PHASE_FINISHED. Draws have equal weight. Each row holds the parameters, the
 * log-likelihood, the log prior, and then what a built-in model derives. The draws of a run that
 * did not converge are written too, with the status KNELL_NOT_CONVERGED. */
knell_status knell_sampler_get_summary(const knell_sampler* sampler, knell_summary* summary,
                                       knell_error* error);
knell_status knell_sampler_get_draws(const knell_sampler* sampler, double* draws, int64_t length,
                                     knell_error* error);

/* Writes a checkpoint of `*length` bytes. With a null buffer, it gives the length alone. */
knell_status knell_sampler_save(const knell_sampler* sampler, void* buffer, int64_t capacity,
                                int64_t* length, knell_error* error);

/* Resumes, to the same bytes as a run without a break. Refuses, changing nothing, a checkpoint that
 * is damaged, of unknown format, or of other priors, options, data or (once told) first batch. */
knell_status knell_sampler_load(knell_sampler* sampler, const void* buffer, int64_t length,
                                knell_error* error);

/* ---- Ground detectors ------------------------------------------------------------------------ */

/* h(f) = (f_plus h+(f) + f_cross hx(f)) exp(-2 pi i f delay_s), as in LAL and bilby. */
typedef struct knell_response {
  double f_plus, f_cross;
  double delay_s; /* From the Earth's centre. */
} knell_response;

/* `detector` is H1, L1, V1, K1, ET1, ET2, ET3, CE or NEMO. */
knell_status knell_detector_get_response(const char* detector, double ra_rad, double dec_rad,
                                         double psi_rad, double gps_time_s,
                                         knell_response* response, knell_error* error);

/* The name, as static text, of the noise curve that the detector has by default. */
knell_status knell_detector_get_noise(const char* detector, const char** curve, knell_error* error);

/* Points to the static table of a built-in one-sided PSD: aLIGO, aLIGO_O4_high, A+, AdV, KAGRA,
 * ET-D, CE or NEMO. */
knell_status knell_noise_get_curve(const char* curve, const double** frequency_hz,
                                   const double** psd_per_hz, int64_t* length, knell_error* error);

#define KNELL_NOISE_MAX_ROWS 32769

/* Estimates the one-sided PSD, for knell_network_add_detector, from the strain within 32 s of a
 * merger that is `merger_s` after the first sample. It leaves out the merger's segment of
 * `duration_s`, and gaps of NaN or zeros, and needs 1 s. Writes `row_count` rows to arrays for
 * which a capacity of KNELL_NOISE_MAX_ROWS is always enough. `average_count` may be null. */
knell_status knell_noise_estimate(const double* strain, int64_t length, double sample_rate_hz,
                                  double merger_s, double duration_s, double* frequency_hz,
                                  double* psd_per_hz, int64_t capacity, int64_t* row_count,
                                  int64_t* average_count, knell_error* error);

enum {
  KNELL_WINDOW_TUKEY = 0, /* Filter, cut, and taper both ends. */
  KNELL_WINDOW_NONE = 1   /* Cut alone: for data that are periodic over the segment. */
};

typedef struct knell_network_options {
  int64_t size;
  double geocent_time_s;  /* GPS time of the merger, which is the segment's centre. Required. */
  double ra_rad, dec_rad; /* Required. */
  double psi_rad;
  double duration_s, sample_rate_hz;
  double minimum_frequency_hz, maximum_frequency_hz;
  int64_t window;
  double roll_off_s; /* Of each taper, up to a quarter of the segment. 0 selects 1/32 of it. */
} knell_network_options;
knell_status knell_network_options_init(knell_network_options* options, int64_t size,
                                        knell_error* error);

/* An array "over the band" has the Fourier bins at (first_bin + i) / duration_s, i < bin_count. */
typedef struct knell_band {
  int64_t sample_count, first_bin, bin_count;
} knell_band;

/* Detectors that watch one place in the sky for one segment. They are numbered from 0 as added. */
typedef struct knell_network knell_network;

knell_status knell_network_create(const knell_network_options* options, knell_network** network,
                                  knell_error* error);
void knell_network_free(knell_network* network);
knell_status knell_network_get_band(const knell_network* network, knell_band* band,
                                    knell_error* error);

/* The one-sided PSD must cover the band. With a length of 0, the detector's default is used. */
knell_status knell_network_add_detector(knell_network* network, const char* detector,
                                        const double* frequency_hz, const double* psd_per_hz,
                                        int64_t length, knell_error* error);

/* Gives a detector its data, whose first sample is at the GPS time epoch_s + offset_s: either a
 * series that holds the segment, to be conditioned, or time step times DFT over the band.
 * Up to a second of series on each side of the segment serves to take out the lines that the PSD
 * has, and the detector's noise over the band is then what is left. */
knell_status knell_network_set_strain(knell_network* network, int64_t detector, int64_t epoch_s,
                                      double offset_s, const double* strain, int64_t length,
                                      knell_error* error);
knell_status knell_network_set_spectrum(knell_network* network, int64_t detector, int64_t epoch_s,
                                        double offset_s, const double* spectrum_per_hz,
                                        int64_t length, knell_error* error);

/* A gate makes a post-merger likelihood independent of the data up to the merger. Without one, an
 * inspiral leaks into the fit. */
enum {
  KNELL_GATE_AUTO = 0, /* If the data hold an inspiral. It is the default. */
  KNELL_GATE_ON = 1,
  KNELL_GATE_OFF = 2
};

/* The gate ends `time_s` after geocent_time_s, by default 0, which should be the latest that the
 * merger can be. A gated likelihood takes no other merger time. */
knell_status knell_network_set_gate(knell_network* network, int64_t gate, double time_s,
                                    knell_error* error);

/* A detector's noise and its complex data over the band, as the likelihood has them, but ungated.
 */
knell_status knell_network_get_psd(const knell_network* network, int64_t detector,
                                   double* psd_per_hz, int64_t length, knell_error* error);
knell_status knell_network_get_spectrum(const knell_network* network, int64_t detector,
                                        double* spectrum_per_hz, int64_t length,
                                        knell_error* error);

/* (a|b) = 4 Re sum a b* / S df, of complex arrays over the band, in one detector's noise. */
knell_status knell_network_get_inner_product(const knell_network* network, int64_t detector,
                                             const double* a, const double* b, int64_t length,
                                             double* product, knell_error* error);

/* A "waveform" is the complex h+ + i hx at each sample from the merger on, for up to a segment. */
knell_status knell_network_get_snr(const knell_network* network, const double* waveform,
                                   int64_t length, double* snr, knell_error* error);

/* A waveform over the band: as one detector sees it, and as sqrt((|h+(f)|^2 + |hx(f)|^2) / 2). */
knell_status knell_network_project(const knell_network* network, int64_t detector,
                                   const double* waveform, int64_t waveform_length,
                                   double* spectrum_per_hz, int64_t length, knell_error* error);
knell_status knell_network_get_amplitude(const knell_network* network, const double* waveform,
                                         int64_t waveform_length, double* amplitude_per_hz,
                                         int64_t length, knell_error* error);

/* The network's overlap of two waveforms, not maximised over time or phase. */
knell_status knell_network_get_fitting_factor(const knell_network* network, const double* a,
                                              const double* b, int64_t length,
                                              double* fitting_factor, knell_error* error);

typedef struct knell_injection {
  int64_t size;
  double snr;   /* Optional. If given, `scale` is ignored. */
  double scale; /* The factor on the waveform. */
  int64_t add_noise;
  uint64_t seed;
} knell_injection;
knell_status knell_injection_init(knell_injection* injection, int64_t size, knell_error* error);

/* Scales a waveform of half a segment in place, and writes a row of `sample_count` strains for each
 * detector. They are periodic, for KNELL_WINDOW_NONE. Sets `snr` and `scale` to what they were. */
knell_status knell_network_inject(const knell_network* network, knell_injection* injection,
                                  double* waveform, int64_t waveform_length, double* strain,
                                  int64_t strain_length, knell_error* error);

/* ---- Post-merger signals (Vretinaris et al., arXiv:2501.11518) --------------------------------
 */

enum {
  KNELL_SPECTRAL_TYPE_DERIVE = -1,
  KNELL_SPECTRAL_TYPE_I = 0,
  KNELL_SPECTRAL_TYPE_IB = 1,
  KNELL_SPECTRAL_TYPE_II = 2,
  KNELL_SPECTRAL_TYPE_III = 3
};

/* What the inspiral tells. Give the chirp mass or both masses, and lambda_tilde or (with the
 * masses) both deformabilities. The rest is optional. */
typedef struct knell_binary {
  int64_t size;
  double chirp_mass_msun, lambda_tilde;
  double mass_1_msun, mass_2_msun, lambda_1, lambda_2;
  double radius_km; /* Of a star of the mean mass. */
  int64_t spectral_type;
} knell_binary;
knell_status knell_binary_init(knell_binary* binary, int64_t size, knell_error* error);

typedef struct knell_prediction {
  double chirp_mass_msun, lambda_tilde, radius_km;
  int64_t spectral_type;
  double f_peak_hz, f_spiral_hz, f_2m0_hz; /* From the empirical relations. */
  /* Reasons for care, each 0 or 1. */
  int64_t chirp_mass_outside_calibration, lambda_tilde_outside_calibration, prompt_collapse_likely;
} knell_prediction;

knell_status knell_binary_predict(const knell_binary* binary, knell_prediction* prediction,
                                  knell_error* error);

enum {
  KNELL_OSCILLATOR_PEAK = 0,
  KNELL_OSCILLATOR_SPIRAL = 1,
  KNELL_OSCILLATOR_2M0 = 2,
  KNELL_OSCILLATOR_HIGH = 3
};
enum { KNELL_PRESET_DEFAULT = 0, KNELL_PRESET_PAPER = 1 };

/* A point has, for each of 1 to 4 oscillators: log10 A, log10 (T / s), f in Hz, alpha in 1/s and
 * psi in radians, in h+ + i hx = sum A exp(-t / T) exp(i [2 pi f t (1 + alpha t) + psi]).
 * One more value may end a point, or a fit's priors: the merger time, which t counts from, in
 * seconds after geocent_time_s. Without it that is 0. Waveforms are sampled from geocent_time_s. */
#define KNELL_PARAMETERS_PER_OSCILLATOR 5

/* Writes a prior for each parameter. `truncate_sigma` is where the Gaussians are cut: infinity for
 * nowhere, and NaN for the preset's choice. */
knell_status knell_postmerger_get_priors(const knell_binary* binary, int64_t preset,
                                         double truncate_sigma, const int64_t* oscillators,
                                         int64_t oscillator_count, knell_prior* priors,
                                         int64_t dimension, knell_error* error);

knell_status knell_postmerger_get_waveform(const double* point, int64_t dimension,
                                           double sample_rate_hz, double* waveform, int64_t length,
                                           knell_error* error);

/* Turns a simulation's h+ + i hx at `count` increasing times into a waveform, from its merger. */
knell_status knell_postmerger_resample(const double* time_s, int64_t count, const double* strain,
                                       int64_t strain_length, double sample_rate_hz,
                                       double* waveform, int64_t length, knell_error* error);

/* The likelihood of a network's data, in a segment of 64 to 2^17 samples. It never changes. */
typedef struct knell_postmerger knell_postmerger;

knell_status knell_postmerger_create(const knell_network* network, knell_postmerger** likelihood,
                                     knell_error* error);
void knell_postmerger_free(knell_postmerger* likelihood);

/* ln L of noise alone, -(d|d)/2. */
knell_status knell_postmerger_get_noise_evidence(const knell_postmerger* likelihood,
                                                 double* log_evidence, knell_error* error);

typedef struct knell_gate {
  int64_t is_applied; /* 0 or 1 */
  double time_s;
  double inspiral_snr;       /* In the half segment before that time; 0 if none was found. */
  double degrees_of_freedom; /* Of the data that count: about the mean of (d|d) for noise. */
} knell_gate;
knell_status knell_postmerger_get_gate(const knell_postmerger* likelihood, knell_gate* gate,
                                       knell_error* error);

/* The merger times that a fit's prior may cover: within a quarter of the segment, and clear of each
 * detector's tapers. A normal prior with no bounds covers 5 sigma. */
knell_status knell_postmerger_get_time_range(const knell_postmerger* likelihood, double* earliest_s,
                                             double* latest_s, knell_error* error);

/* Writes (d|h) - (h|h)/2 for each of `count` points. */
knell_status knell_postmerger_evaluate(const knell_postmerger* likelihood, const double* points,
                                       int64_t points_length, double* log_likelihood_ratio,
                                       int64_t count, const knell_pool* pool, knell_error* error);

/* Writes, for each point, where the waveform's spectrum is largest in the band, to 0.1 Hz. */
knell_status knell_postmerger_get_spectral_peaks(const knell_postmerger* likelihood,
                                                 const double* points, int64_t points_length,
                                                 double* peak_hz, int64_t count,
                                                 const knell_pool* pool, knell_error* error);

/* A fit, for knell_sampler_step or knell_sampler_run. It derives one column, the spectral peak. */
knell_status knell_postmerger_create_sampler(const knell_postmerger* likelihood,
                                             const knell_prior* priors, int64_t dimension,
                                             const knell_sampler_options* options,
                                             const knell_pool* pool, knell_sampler** sampler,
                                             knell_error* error);

/* Which oscillators the data hold. Beforehand, noise alone has the probability 1/2, and the other
 * subsets of a fit's oscillators share the rest equally. */
enum {
  KNELL_HYPOTHESIS_SUBSET = 0,    /* Just these: bit j of the index stands for oscillator j. */
  KNELL_HYPOTHESIS_COUNT = 1,     /* Any so many. */
  KNELL_HYPOTHESIS_OSCILLATOR = 2 /* This one. B is against its absence, and not against noise. */
};

enum {
  KNELL_BASIS_LIMIT = 0,       /* No fit visits the subset often enough to measure it. */
  KNELL_BASIS_DRAWS = 1,       /* The draws of a fit of more oscillators. */
  KNELL_BASIS_FIT = 2,         /* A fit of its own. */
  KNELL_BASIS_EXACT = 3,       /* Noise alone. */
  KNELL_BASIS_UNCONVERGED = 4, /* Its own fit failed, and was not used. */
  KNELL_BASIS_CONFLICT = 5,    /* Its own fit, which shows that a larger one missed a mode. */
  KNELL_BASIS_SUM = 6          /* Of a count or an oscillator: a sum over subsets. */
};

/* What is not known is NaN. */
typedef struct knell_hypothesis {
  double log_bayes_factor, log_bayes_factor_error;
  double log_bayes_factor_limit; /* An upper limit, at 99%. It may be infinite. */
  double probability, probability_error;
  double detectable_probability; /* The same, counting only oscillators with an SNR of 3 or more. */
  int64_t basis;
} knell_hypothesis;

/* Extends a fit, before or after its end, by fits of the subsets that its draws do not measure.
 * They are further steps, and leave its draws as they are. Call it before loading a checkpoint. */
knell_status knell_postmerger_fit_subsets(knell_sampler* sampler, knell_error* error);

/* Of a fit that has converged. `kind` is a KNELL_HYPOTHESIS_*. */
knell_status knell_postmerger_get_hypothesis(const knell_sampler* sampler, int64_t kind,
                                             int64_t index, knell_hypothesis* hypothesis,
                                             knell_error* error);
/* The inspiral's posterior, in place of a knell_binary. Its draws' frequency priors, redshifted,
 * form a mixture. Draws that predict no remnant in the network's band are left out. */
typedef struct knell_inspiral knell_inspiral;

/* A draw is: the chirp mass in the source's frame in solar masses, the mass ratio, lambda_tilde,
 * the redshift and a weight. */
#define KNELL_INSPIRAL_COLUMN_COUNT 5
#define KNELL_TYPE_SHARE_COUNT 4

/* As in knell_postmerger_get_priors and knell_binary. The last two hold for every draw. */
typedef struct knell_inspiral_options {
  int64_t size;
  int64_t preset;
  double truncate_sigma;
  double radius_km;
  int64_t spectral_type;
} knell_inspiral_options;
knell_status knell_inspiral_options_init(knell_inspiral_options* options, int64_t size,
                                         knell_error* error);

/* From 1 to 2^20 draws. `options` may be null. It never changes. */
knell_status knell_inspiral_create(const knell_network* network,
                                   const knell_inspiral_options* options,
                                   const int64_t* oscillators, int64_t oscillator_count,
                                   const double* draws, int64_t draws_length,
                                   knell_inspiral** inspiral, knell_error* error);
void knell_inspiral_free(knell_inspiral* inspiral);

/* Means and shares by weight. All but the first are of the draws that are kept. */
typedef struct knell_inspiral_info {
  double share_left_out;
  double chirp_mass_msun, lambda_tilde, redshift;
  double f_peak_hz, f_spiral_hz, f_2m0_hz; /* Redshifted. */
  double type_shares[KNELL_TYPE_SHARE_COUNT];
  double share_outside_calibration, share_likely_to_collapse;
} knell_inspiral_info;
knell_status knell_inspiral_get_info(const knell_inspiral* inspiral, knell_inspiral_info* info,
                                     knell_error* error);

/* Writes a prior for each parameter of its oscillators. A frequency's only covers the mixture. */
knell_status knell_inspiral_get_priors(const knell_inspiral* inspiral, knell_prior* priors,
                                       int64_t dimension, knell_error* error);

/* As knell_postmerger_create_sampler, but each frequency whose prior is still the one from
 * knell_inspiral_get_priors follows the mixture. After the spectral peak, it derives the updated
 * inspiral: the chirp mass in the source's frame, lambda_tilde and the KNELL_SPECTRAL_TYPE_*. */
knell_status knell_inspiral_create_sampler(const knell_inspiral* inspiral,
                                           const knell_postmerger* likelihood,
                                           const knell_prior* priors, int64_t dimension,
                                           const knell_sampler_options* options,
                                           const knell_pool* pool, knell_sampler** sampler,
                                           knell_error* error);

/* From equally weighted points, writes three rows (the 5%, 50% and 95% quantiles) to each output:
 * waveforms of half a segment, and sqrt((|h+(f)|^2 + |hx(f)|^2) / 2) over the band. If a merger
 * time is negative, the waveforms start early, at the last sample that none precedes. */
knell_status knell_postmerger_reconstruct(const knell_postmerger* likelihood, const double* points,
                                          int64_t points_length, int64_t dimension,
                                          double* waveforms, int64_t waveforms_length,
                                          double* amplitude_per_hz, int64_t amplitude_length,
                                          const knell_pool* pool, knell_error* error);

/* ---- Space detectors ------------------------------------------------------------------------- */

/* Where the constellation is taken to be for a frequency f. */
enum {
  KNELL_GEOMETRY_DEFAULT = 0,    /* At arrival for a time series, and otherwise at t(f). */
  KNELL_GEOMETRY_BARYCENTRE = 1, /* At t(f), when f passes the barycentre, as in BBHx. */
  KNELL_GEOMETRY_ARRIVAL = 2     /* When f reaches the constellation, which is more accurate. */
};

/* A triangle of spacecraft and its noise. Times are in seconds from the epoch of its orbit. */
typedef struct knell_observatory {
  int64_t size;
  const char* mission;       /* taiji, lisa, lisa-sangria or tianqin. */
  double orbit_phase_rad;    /* The centre's ecliptic longitude at time 0. */
  double rotation_phase_rad; /* How far the triangle is turned in its plane. */
  int64_t tdi_generation;    /* 1 or 2. */
  int64_t geometry;
  double reference_time_s; /* What a coalescence time counts from. */
  double confusion_years;  /* Adds the Galactic binaries that so long a mission leaves. 0: none. */
  /* The one-sided PSD of A and E in this generation, in place of the instrument's, or none. */
  const double* noise_frequency_hz;
  const double* noise_psd_per_hz;
  int64_t noise_length;
} knell_observatory;
knell_status knell_observatory_init(knell_observatory* observatory, int64_t size,
                                    knell_error* error);

/* Writes a row for each frequency: the one-sided PSD of A or E, and that of T. */
knell_status knell_observatory_get_psd(const knell_observatory* observatory,
                                       const double* frequency_hz, int64_t count,
                                       double* psd_per_hz, int64_t length, knell_error* error);

enum { KNELL_DOMAIN_FREQUENCY = 0, KNELL_DOMAIN_TIME = 1 };

/* What an array of TDI data holds, and which part is analysed. The array has a row for each
 * channel, in fractional frequency: samples, or time step times DFT on consecutive bins. */
typedef struct knell_tdi_layout {
  int64_t size;
  int64_t domain;
  int64_t channel_count; /* 2 for A and E. A time series may have 3, for X, Y and Z. */
  int64_t first_bin;     /* Of a spectrum, which starts at first_bin / duration_s. 1 or more. */
  double step_s;         /* Of a time series. */
  /* The segment. A series is cut to it and windowed. In a spectrum, bins whose t(f) precedes it
   * hold no signal. The start is optional: 0.9 of the duration before the reference time, or less
   * for a short series, to keep the merger out of the window's taper. */
  double start_time_s, duration_s;
  /* Optional: the segment's start. A series' first sample, or a spectrum's Fourier origin. */
  double time_origin_s;
  /* Optional: all of a spectrum, or for a series, 0.1 mHz to 0.8 of the Nyquist frequency. */
  double minimum_frequency_hz, maximum_frequency_hz;
} knell_tdi_layout;
knell_status knell_tdi_layout_init(knell_tdi_layout* layout, int64_t size, knell_error* error);

/* ---- Massive black-hole binaries (Liang et al., arXiv:2407.07125) ---------------------------- */

/* A point is: redshifted chirp mass in solar masses, mass ratio (at most 1), chi_1, chi_2,
 * coalescence time in s, phase, luminosity distance in Mpc, theta_jn, ecliptic latitude, ecliptic
 * longitude and psi. It is in the barycentre's frame unless a function says otherwise. */
#define KNELL_MBHB_DIMENSION 11
#define KNELL_SKY_MODE_COUNT 8

/* Writes the priors of the paper's Table 1. */
knell_status knell_mbhb_get_priors(knell_prior* priors, int64_t dimension, knell_error* error);

/* Cuts each normal prior to its parameter's range, as a fit does, and refuses any other prior that
 * leaves that range. */
knell_status knell_mbhb_admit_priors(knell_prior* priors, int64_t dimension, knell_error* error);

/* IMRPhenomD. Writes a row for each frequency: A in 1/Hz, Phi in radians and t(f) - t_c in s, where
 * the face-on strain is A exp(-i [Phi + 2 pi f t_c + 2 phase]). Phi and t(f) - t_c vanish at the
 * peak frequency, and A above M f = 0.2. */
knell_status knell_mbhb_get_waveform(const double* point, int64_t dimension,
                                     const double* frequency_hz, int64_t count, double* waveform,
                                     int64_t length, double* peak_frequency_hz, knell_error* error);

/* Writes a row for each frequency: the complex X, Y and Z of the whole signal, per Hz. */
knell_status knell_mbhb_get_response(const knell_observatory* observatory, const double* point,
                                     int64_t dimension, double time_origin_s,
                                     const double* frequency_hz, int64_t count, double* spectrum,
                                     int64_t length, knell_error* error);

/* Fills an array with the signal of a point, or of none if that is null, and Gaussian noise unless
 * `noise_seed` is null. A series is a slice of a longer one, after an anti-alias filter. */
knell_status knell_mbhb_simulate(const knell_observatory* observatory,
                                 const knell_tdi_layout* layout, const double* point,
                                 int64_t dimension, const uint64_t* noise_seed, double* data,
                                 int64_t length, knell_error* error);

/* In the detector's frame, the triangle is at rest about the origin in the xy-plane. */
enum { KNELL_FRAME_BARYCENTRE = 0, KNELL_FRAME_DETECTOR = 1 };

/* Takes points in place to `frame` from the other. That changes their time, sky position and psi.
 */
knell_status knell_mbhb_change_frame(const knell_observatory* observatory, int64_t frame,
                                     double* points, int64_t points_length, knell_error* error);

/* Makes each point, in place, the source that would look the same at another reference time, and
 * writes that map's Jacobian (the paper's Eq. 12 and 13). It neglects the detector's motion. */
knell_status knell_mbhb_move_reference_time(const knell_observatory* observatory,
                                            double reference_time_s, double* points,
                                            int64_t points_length, double* jacobian, int64_t count,
                                            knell_error* error);

/* Writes the eight points that a small triangle at rest cannot tell from this one, all in the
 * detector's frame. Row i is turned by i % 4 quarter turns, and from row 4 on, reflected too. */
knell_status knell_mbhb_get_sky_images(const double* point, int64_t dimension, double* images,
                                       int64_t length, knell_error* error);

typedef struct knell_sky {
  double mode_weights[KNELL_SKY_MODE_COUNT]; /* The share of draws nearest to each image. */
  double area_deg2;                          /* Of the smallest region that holds 90%. */
} knell_sky;

/* From equally weighted points. The modes are the sky images of the one with index `reference`. */
knell_status knell_mbhb_get_sky(const knell_observatory* observatory, const double* points,
                                int64_t points_length, int64_t reference, knell_sky* sky,
                                knell_error* error);

#define KNELL_SKY_MAP_COLUMN_COUNT 4

/* The same, and `*count` of the points' positions, densest first, thinned evenly to fit `capacity`.
 * A row has the ecliptic latitude and longitude, and then the probability and the area in square
 * degrees of the smallest credible region that holds the position. */
knell_status knell_mbhb_get_sky_map(const knell_observatory* observatory, const double* points,
                                    int64_t points_length, int64_t reference, knell_sky* sky,
                                    double* places, int64_t capacity, int64_t* count,
                                    knell_error* error);

/* The likelihood of A and E, less any bins that a null of the TDI spoils. It never changes. */
typedef struct knell_mbhb knell_mbhb;

/* The full likelihood, on up to 2^21 bins. A series' template gets the same window as its data. */
knell_status knell_mbhb_create(const knell_observatory* observatory, const knell_tdi_layout* layout,
                               const double* data, int64_t length, knell_mbhb** likelihood,
                               knell_error* error);

/* A likelihood that is fast near the first of `anchors`, such as posterior draws. It is refined
 * until it agrees with the full one at the first 64 of them. */
knell_status knell_mbhb_create_fast(const knell_mbhb* likelihood, const double* anchors,
                                    int64_t anchors_length, knell_mbhb** fast, knell_error* error);
void knell_mbhb_free(knell_mbhb* likelihood);

typedef struct knell_mbhb_info {
  double start_time_s, duration_s; /* Of the segment, which for a series falls on its samples. */
  double minimum_frequency_hz, maximum_frequency_hz; /* Of the first and last bins. */
  int64_t bin_count, masked_bin_count;               /* The first leaves out the second. */
  double log_noise_evidence;                         /* ln L of noise alone, -(d|d)/2. */
  double expected_noise_power;                       /* The mean of (n|n). */
  int64_t node_count;                                /* The frequencies that a point costs. */
  double error;                                      /* The fast ln L's worst at its anchors. */
} knell_mbhb_info;
knell_status knell_mbhb_get_info(const knell_mbhb* likelihood, knell_mbhb_info* info,
                                 knell_error* error);

/* Writes (d|h) - (h|h)/2 for each of `count` points. */
knell_status knell_mbhb_evaluate(const knell_mbhb* likelihood, const double* points,
                                 int64_t points_length, double* log_likelihood_ratio, int64_t count,
                                 const knell_pool* pool, knell_error* error);

/* Writes sqrt((h|h)) for each point, from every bin. */
knell_status knell_mbhb_get_snr(const knell_mbhb* likelihood, const double* points,
                                int64_t points_length, double* snr, int64_t count,
                                const knell_pool* pool, knell_error* error);

/* A blind fit, for knell_sampler_step or knell_sampler_run. It makes its own fast likelihood. It
 * derives five columns: the time, latitude, longitude and psi in the detector's frame, and the sky
 * mode, which is the index of the best draw's nearest image. The flow methods refuse priors, a
 * detector, a segment or noise that their flow was not trained for. */
knell_status knell_mbhb_create_sampler(const knell_mbhb* likelihood, const knell_prior* priors,
                                       int64_t dimension, const knell_sampler_options* options,
                                       const knell_pool* pool, knell_sampler** sampler,
                                       knell_error* error);

typedef struct knell_mbhb_diagnostics {
  double search_snr;
  int64_t node_count; /* The bin count, if no signal stood out and the full ln L was sampled. */
  double fast_likelihood_error;
  int64_t started_from_flow; /* 0 with the method flow means that the blind search took over. */
} knell_mbhb_diagnostics;
knell_status knell_mbhb_get_diagnostics(const knell_sampler* sampler,
                                        knell_mbhb_diagnostics* diagnostics, knell_error* error);

/* Which flow a fit uses: its name, which lives as long as the sampler, and the XXH3 hash of its
 * file's bytes. The name is "(built in)" for that one, and empty for the method exact. */
knell_status knell_mbhb_get_weights(const knell_sampler* sampler, const char** name, uint64_t* hash,
                                    knell_error* error);

/* ---- The Galactic foreground ----------------------------------------------------------------- */

/* A Galactic binary is a row of the LISA Data Challenge's Amplitude, Frequency (in Hz, at time 0),
 * FrequencyDerivative, EclipticLatitude, EclipticLongitude, Inclination, Polarization and
 * InitialPhase. */
#define KNELL_GALAXY_DIMENSION 8

/* The size at which a drawn population is the Galaxy above 0.1 mHz. */
#define KNELL_GALAXY_SIZE 30000000

/* Writes members `first`, `first + 1`, ... of the double white dwarfs that a seed stands for. */
knell_status knell_galaxy_draw(uint64_t seed, int64_t first, double* binaries, int64_t length,
                               const knell_pool* pool, knell_error* error);

/* Writes each binary's SNR in A and E over a mission that starts at time 0. The noise is the
 * observatory's, with the confusion fit for `mission_years` in place of its own. */
knell_status knell_galaxy_get_snr(const knell_observatory* observatory, double mission_years,
                                  const double* binaries, int64_t binaries_length, double* snr,
                                  int64_t count, knell_error* error);

/* The summed signal of the binaries that a mission does not resolve. Create it, add binaries,
 * finish it, and then inject it into any number of segments. Its memory does not grow with the
 * binaries. */
typedef struct knell_foreground knell_foreground;

typedef struct knell_foreground_options {
  int64_t size;
  double start_time_s, duration_s; /* What it covers: by default, from day -2 to day 368. */
  double mission_years;            /* For the SNR: 1 by default. */
  double snr_threshold;            /* Louder binaries are left out: 7 by default, or infinity. */
} knell_foreground_options;
knell_status knell_foreground_options_init(knell_foreground_options* options, int64_t size,
                                           knell_error* error);

knell_status knell_foreground_create(const knell_observatory* observatory,
                                     const knell_foreground_options* options,
                                     knell_foreground** foreground, knell_error* error);
void knell_foreground_free(knell_foreground* foreground);

/* The result depends on the binaries' order, in its rounding, but not on how calls part them. */
knell_status knell_foreground_add_binaries(knell_foreground* foreground, const double* binaries,
                                           int64_t length, const knell_pool* pool,
                                           knell_error* error);

/* Adds the first `count` binaries of knell_galaxy_draw, up to 10^9. */
knell_status knell_foreground_add_population(knell_foreground* foreground, uint64_t seed,
                                             int64_t count, const knell_pool* pool,
                                             knell_error* error);

/* No binaries can be added after this, and the functions below need it. */
knell_status knell_foreground_finish(knell_foreground* foreground, const knell_pool* pool,
                                     knell_error* error);

typedef struct knell_foreground_info {
  int64_t binary_count;        /* All that were added, */
  int64_t resolved_count;      /* and those of them that were left out. */
  double highest_frequency_hz; /* There is no signal above it. */
} knell_foreground_info;
knell_status knell_foreground_get_info(const knell_foreground* foreground,
                                       knell_foreground_info* info, knell_error* error);

/* Adds the foreground to an array like knell_mbhb_simulate's. The observatory has the mission,
 * orbit and generation that it was created for. A series passes the same anti-alias filter, and a
 * spectrum is the Fourier integral over the segment. */
knell_status knell_foreground_inject(const knell_foreground* foreground,
                                     const knell_observatory* observatory,
                                     const knell_tdi_layout* layout, double* data, int64_t length,
                                     knell_error* error);

/* ---- Flow matching ----------------------------------------------------------------------------
 */

/* How noise is joined to an example in training. The first preserves the variance. */
enum { KNELL_PATH_TRIG = 0, KNELL_PATH_LINEAR = 1 };

/* A count of 0 leaves the choice to knell. */
typedef struct knell_training_options {
  int64_t size;
  uint64_t seed;
  int64_t path;
  int64_t rounds;     /* Each is 32 steps of the optimiser, and a measure of the validation loss. */
  int64_t batch_size; /* A multiple of 128, up to 16384. */
  double learning_rate; /* Optional: its peak. */
  /* Of the networks that embed the data and give the velocity: up to 2048, and 32 blocks. */
  int64_t embedding_width, embedding_blocks;
  int64_t width, blocks;
} knell_training_options;
knell_status knell_training_options_init(knell_training_options* options, int64_t size,
                                         knell_error* error);

/* The training has ended once `rounds_done` is `rounds`. A loss is roughly the mean of -ln(the
 * flow's density) over examples, and is infinite before the first round. */
typedef struct knell_training_progress {
  int64_t rounds_done, rounds;
  int64_t examples; /* Trained on so far, with repeats. */
  double training_loss, validation_loss, best_validation_loss;
} knell_training_progress;

typedef struct knell_trainer knell_trainer;

/* Learns p(parameters | data) from `count` pairs, at least 200: rows of up to 64 parameters drawn
 * from a prior, and rows of up to 65536 data simulated from them. Some are held out for validation.
 * `options` may be null. */
knell_status knell_trainer_create(const double* parameters, int64_t parameters_length,
                                  const double* data, int64_t data_length, int64_t count,
                                  const knell_training_options* options, const knell_pool* pool,
                                  knell_trainer** trainer, knell_error* error);

/* Learns black holes from simulations that it makes as it goes, for the layout's segment and band.
 * The noise is the observatory's table, or else its mission's with and without confusion noise. */
knell_status knell_mbhb_create_trainer(const knell_observatory* observatory,
                                       const knell_tdi_layout* layout, const knell_prior* priors,
                                       int64_t dimension, const knell_training_options* options,
                                       const knell_pool* pool, knell_trainer** trainer,
                                       knell_error* error);
void knell_trainer_free(knell_trainer* trainer);

/* Trains for one round. */
knell_status knell_trainer_step(knell_trainer* trainer, knell_error* error);
knell_status knell_trainer_get_progress(const knell_trainer* trainer,
                                        knell_training_progress* progress, knell_error* error);

/* Checkpoints, which work as knell_sampler_save and knell_sampler_load do. */
knell_status knell_trainer_save(const knell_trainer* trainer, void* buffer, int64_t capacity,
                                int64_t* length, knell_error* error);
knell_status knell_trainer_load(knell_trainer* trainer, const void* buffer, int64_t length,
                                knell_error* error);

/* The flow so far. Of the caller's pairs, it is that of the round with the least validation loss.
 */
knell_status knell_trainer_create_flow(const knell_trainer* trainer, knell_flow** flow,
                                       knell_error* error);
void knell_flow_free(knell_flow* flow);

/* The bytes of a safetensors file. With a null buffer, saving gives the length alone. */
knell_status knell_flow_save(const knell_flow* flow, void* buffer, int64_t capacity,
                             int64_t* length, knell_error* error);
knell_status knell_flow_load(const void* buffer, int64_t length, knell_flow** flow,
                             knell_error* error);

/* What results call the flow: at first "(unnamed)", or the path that knell_flow_read was given. */
knell_status knell_flow_set_name(knell_flow* flow, const char* name, knell_error* error);

knell_status knell_flow_get_shape(const knell_flow* flow, int64_t* parameter_count,
                                  int64_t* data_count, knell_error* error);

/* For a flow of the caller's pairs, given one row of data: fills `draws` with rows of parameters,
 * and writes the log density at each of `count` points. */
knell_status knell_flow_draw(const knell_flow* flow, const double* data, int64_t data_length,
                             uint64_t seed, double* draws, int64_t draws_length,
                             const knell_pool* pool, knell_error* error);
knell_status knell_flow_evaluate(const knell_flow* flow, const double* data, int64_t data_length,
                                 const double* points, int64_t points_length, double* log_density,
                                 int64_t count, const knell_pool* pool, knell_error* error);

/* ==== Files. The functions from here on are in libknell-io. ====================================
 */

/* A matrix that was read from a file. */
typedef struct knell_table knell_table;

/* `*values` lives as long as the table. */
knell_status knell_table_get(const knell_table* table, const double** values, int64_t* row_count,
                             int64_t* column_count, knell_error* error);
void knell_table_free(knell_table* table);

/* Adds a catalogue's binaries, a part at a time: text whose header has the LISA Data Challenge's
 * names, or its Sangria HDF5. After a failure, the foreground may hold some of them. */
knell_status knell_foreground_add_file(knell_foreground* foreground, const char* path,
                                       const knell_pool* pool, knell_error* error);

/* A case file, with its data read and its likelihood ready. */
typedef struct knell_case knell_case;

knell_status knell_case_read(const char* path, knell_case** analysis, knell_error* error);
void knell_case_free(knell_case* analysis);

/* Reasons for care, one a line. The text lives as long as the case. */
knell_status knell_case_get_advisories(const knell_case* analysis, const char** text,
                                       knell_error* error);

/* The names of a fit's columns, one a line. Those before log_likelihood are the parameters, in a
 * point's order. The text lives as long as the case. */
knell_status knell_case_get_column_names(const knell_case* analysis, const char** text,
                                         knell_error* error);

/* Reads points by their columns' headings. A parameter that the case fixes may be left out. */
knell_status knell_case_read_points(const knell_case* analysis, const char* path,
                                    knell_table** points, knell_error* error);

/* Writes the log-likelihood ratio against noise of each of `count` points. */
knell_status knell_case_evaluate(const knell_case* analysis, const double* points,
                                 int64_t points_length, double* log_likelihood_ratio, int64_t count,
                                 const knell_pool* pool, knell_error* error);

/* Reads a noise-free post-merger signal, as in a simulated signal.txt, for knell_result_compare. */
knell_status knell_case_read_signal(const knell_case* analysis, const char* path,
                                    knell_table** signal, knell_error* error);

/* The case's [sampler] table, to be changed at will and passed to knell_case_create_sampler.
 * Its `flow` lives as long as the case. */
knell_status knell_case_get_sampler_options(const knell_case* analysis,
                                            knell_sampler_options* options, knell_error* error);
knell_status knell_case_create_sampler(const knell_case* analysis,
                                       const knell_sampler_options* options, const knell_pool* pool,
                                       knell_sampler** sampler, knell_error* error);

/* knell_sampler_save and knell_sampler_load on a file, which is replaced atomically. Reading sets
 * `*found` to 0 and succeeds if there is no such file yet, provided that one can be written. */
knell_status knell_checkpoint_write(const knell_sampler* sampler, const char* path,
                                    knell_error* error);
knell_status knell_checkpoint_read(knell_sampler* sampler, const char* path, int64_t* found,
                                   knell_error* error);

/* knell_mbhb_create_trainer for a black-hole case's priors, detector, noise and segment. */
knell_status knell_case_create_trainer(const knell_case* analysis,
                                       const knell_training_options* options,
                                       const knell_pool* pool, knell_trainer** trainer,
                                       knell_error* error);

/* A trainer's checkpoint files, which work as a sampler's do. */
knell_status knell_trainer_write(const knell_trainer* trainer, const char* path,
                                 knell_error* error);
knell_status knell_trainer_read(knell_trainer* trainer, const char* path, int64_t* found,
                                knell_error* error);

/* A flow's weights. Writing is atomic. The check, for before training, is that `path` ends in
 * .safetensors and can be written. */
knell_status knell_flow_read(const char* path, knell_flow** flow, knell_error* error);
knell_status knell_flow_check_path(const char* path, knell_error* error);
knell_status knell_flow_write(const knell_flow* flow, const char* path, knell_error* error);

typedef struct knell_result knell_result;

/* Checks, before a fit, that `path` ends in .json, .hdf5, .h5 or .dat and can be written. */
knell_status knell_result_check_path(const char* path, knell_error* error);

/* From the case's finished sampler, and the time that the caller measured for it. */
knell_status knell_result_create(const knell_case* analysis, const knell_sampler* sampler,
                                 double sampling_time_s, const knell_pool* pool,
                                 knell_result** result, knell_error* error);
void knell_result_free(knell_result* result);

/* Finds the fitting factor of the median waveform against a signal, and adds it to the result. */
knell_status knell_result_compare(knell_result* result, const knell_table* signal,
                                  double* fitting_factor, knell_error* error);

/* A summary to be read by people. The text lives until the result is changed or freed. */
knell_status knell_result_describe(const knell_result* result, const char** text,
                                   knell_error* error);

/* Replaces the file atomically. A fit that did not converge goes to NAME.unconverged.EXTENSION
 * instead, with the status KNELL_NOT_CONVERGED. */
knell_status knell_result_write(const knell_result* result, const char* path,
                                const knell_pool* pool, knell_error* error);

/* Text that is null or empty is not given. Lists are separated by commas. */
typedef struct knell_simulation_options {
  int64_t size;
  const char* waveform_path;   /* A simulation's waveform, in place of the analytic model. */
  const char* waveform_format; /* auto, polarisations, quadrupole, core-text or core-hdf5. */
  double total_mass_msun;      /* Optional: sets the scale of a CoRe waveform. */
  const char* oscillators;     /* Of the case, and of the analytic model: "peak,spiral". */
  const char* parameters;      /* Of the analytic model: "f_peak=2900,alpha_peak=0". */
  double snr, distance_mpc;    /* One of them. The analytic model takes an SNR, or neither. */
  const char* detectors;       /* "H1,L1,V1" by default. "ET" is the whole triangle. */
  const char* noise;           /* Built-in curves: one for all detectors, or one for each. */
  const char* psd_path;        /* Or a file, for all detectors. */
  const char* asd_path;
  int64_t add_noise;
  uint64_t seed;
  double geocent_time_s, ra_rad, dec_rad, psi_rad;
  double duration_s, sample_rate_hz, minimum_frequency_hz, maximum_frequency_hz;
  int64_t overwrite; /* Whether the folder may hold files already. */
} knell_simulation_options;
knell_status knell_simulation_options_init(knell_simulation_options* options, int64_t size,
                                           knell_error* error);

/* Writes a post-merger case: data, case.toml, signal.txt and truth.toml. What `binary` leaves out
 * comes from the waveform's metadata. A report for people goes to `report`, cut to its capacity. */
knell_status knell_simulation_write(const knell_simulation_options* options,
                                    const knell_binary* binary, const char* folder, char* report,
                                    int64_t capacity, knell_error* error);

/* Text that is null or empty is not given. */
typedef struct knell_mbhb_simulation_options {
  int64_t size;
  const char* parameters; /* "chirp_mass=2e5,chi_1=0". The rest are the paper's Table 4 source's, */
  int64_t draw;           /* or, if this is set, drawn from its prior with `seed`. */
  double snr;             /* Optional: sets the distance. 0 leaves the signal out. */
  const char* psd_path;   /* The noise of A and E, in place of the instrument's. */
  const char* asd_path;
  int64_t add_noise;
  uint64_t seed;
  int64_t overwrite; /* Whether the folder may hold files already. */
  /* "population", drawn with `seed`, or a catalogue's path. Its unresolved binaries take the place
   * of Gaussian confusion noise, for the observatory's confusion_years, or else for one year. */
  const char* foreground;
  int64_t population_size;
} knell_mbhb_simulation_options;
knell_status knell_mbhb_simulation_options_init(knell_mbhb_simulation_options* options,
                                                int64_t size, knell_error* error);

/* Writes a black-hole case: data.txt, case.toml and truth.toml, and a report as above. The
 * observatory has no noise table, and its reference time is optional: day 30, or a random day for a
 * drawn source. A spectrum spans the layout's band: by default, 0.1 mHz to 1 / (2 step_s). */
knell_status knell_mbhb_simulation_write(const knell_mbhb_simulation_options* options,
                                         const knell_observatory* observatory,
                                         const knell_tdi_layout* layout, const char* folder,
                                         char* report, int64_t capacity, knell_error* error);

/* A study file: many events to simulate and fit (docs/campaigns.md). Its paths start at
 * `input_folder`, or if that is null, beside it. Reading it tries each waveform's simulation. */
typedef struct knell_study knell_study;

knell_status knell_study_read(const char* path, const char* input_folder, knell_study** study,
                              knell_error* error);
void knell_study_free(knell_study* study);

/* The fingerprint is of what the study says, and of the bytes of the files that it names. */
knell_status knell_study_get_info(const knell_study* study, int64_t* fit_count,
                                  uint64_t* fingerprint, knell_error* error);

/* Simulates and fits one event on the calling thread, and writes a line of text that records it. A
 * fit that fails has a record too. A lack of memory or a changed input gives none. */
#define KNELL_RECORD_SIZE 65536
knell_status knell_study_run_fit(const knell_study* study, int64_t fit, char* record,
                                 int64_t capacity, knell_error* error);

/* A journal of records, in a folder that holds those of one study. It hands out the fits whose
 * number is `shard` modulo `shard_count`, and that no journal there has. Threads may share it. */
typedef struct knell_journal knell_journal;

knell_status knell_journal_open(const knell_study* study, const char* folder, int64_t shard,
                                int64_t shard_count, knell_journal** journal, knell_error* error);
void knell_journal_free(knell_journal* journal);

/* Gives -1 once every fit is handed out. */
knell_status knell_journal_take(knell_journal* journal, int64_t* fit, knell_error* error);

/* Returns when the record is on the disk. */
knell_status knell_journal_add(knell_journal* journal, const char* record, knell_error* error);

/* Of the shard's fits, earlier runs' included. */
knell_status knell_journal_get_progress(const knell_journal* journal, int64_t* done_count,
                                        int64_t* fit_count, knell_error* error);

/* Writes fits.csv and statistics.json from the folder's journals, unless fits are missing and
 * `allow_missing` is 0. Counts those, and those that converged or are approximate. A report for
 * people goes to `report`, cut to its capacity. */
knell_status knell_study_collect(const knell_study* study, const char* folder,
                                 int64_t allow_missing, int64_t* missing_count, int64_t* used_count,
                                 char* report, int64_t capacity, knell_error* error);

#ifdef __GNUC__
#pragma GCC visibility pop
#endif
#ifdef __cplusplus
}
#endif
#endif /* KNELL_H */
