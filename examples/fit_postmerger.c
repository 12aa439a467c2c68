/* Simulates a remnant's signal in the two LIGO detectors and fits it, all in memory.
 *
 *   cc fit_postmerger.c $(pkg-config --cflags --libs knell)
 */
#include <knell.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

/* The default segment: 0.125 s at 16384 Hz. */
enum { SAMPLES = 2048, DIMENSION = KNELL_PARAMETERS_PER_OSCILLATOR };

static knell_error error;

static void check(knell_status status) {
  if (status == KNELL_OK) return;
  fprintf(stderr, "%s\n", error.message);
  exit(1);
}

static knell_network* simulate(void) {
  knell_network_options options;
  check(knell_network_options_init(&options, sizeof options, &error));
  options.geocent_time_s = 1187008882;
  options.ra_rad = 3.446;
  options.dec_rad = -0.408;
  options.window = KNELL_WINDOW_NONE; /* Simulated noise is periodic. */
  knell_network* network;
  check(knell_network_create(&options, &network, &error));
  check(knell_network_add_detector(network, "H1", NULL, NULL, 0, &error));
  check(knell_network_add_detector(network, "L1", NULL, NULL, 0, &error));

  const double truth[DIMENSION] = {-21, -2, 2700, 0, 1};
  static double waveform[SAMPLES]; /* Half a segment of complex numbers. */
  check(knell_postmerger_get_waveform(truth, DIMENSION, options.sample_rate_hz, waveform, SAMPLES,
                                      &error));
  knell_injection injection;
  check(knell_injection_init(&injection, sizeof injection, &error));
  injection.snr = 20;
  static double strain[2][SAMPLES];
  check(knell_network_inject(network, &injection, waveform, SAMPLES, strain[0],
                             (int64_t)2 * SAMPLES, &error));
  for (int detector = 0; detector < 2; ++detector) {
    check(knell_network_set_strain(network, detector, 1187008882, -options.duration_s / 2,
                                   strain[detector], SAMPLES, &error));
  }
  return network;
}

static void report(const knell_sampler* sampler) {
  knell_summary summary;
  check(knell_sampler_get_summary(sampler, &summary, &error));
  const int64_t length = summary.draw_count * summary.column_count;
  double* draws = malloc(length * sizeof *draws);
  check(knell_sampler_get_draws(sampler, draws, length, &error));
  double sum_hz = 0;
  for (int64_t row = 0; row < summary.draw_count; ++row) {
    sum_hz += draws[row * summary.column_count + DIMENSION + 2]; /* After ln L and ln prior. */
  }
  printf("ln B = %.1f\nspectral peak = %.1f Hz\n", summary.log_evidence,
         sum_hz / (double)summary.draw_count);
  free(draws);
}

int main(void) {
  knell_network* network = simulate();
  knell_postmerger* likelihood;
  check(knell_postmerger_create(network, &likelihood, &error));

  knell_binary binary;
  check(knell_binary_init(&binary, sizeof binary, &error));
  binary.chirp_mass_msun = 1.175;
  binary.lambda_tilde = 800;
  const int64_t oscillator = KNELL_OSCILLATOR_PEAK;
  knell_prior priors[DIMENSION];
  check(knell_postmerger_get_priors(&binary, KNELL_PRESET_DEFAULT, NAN, &oscillator, 1, priors,
                                    DIMENSION, &error));

  knell_pool* pool;
  knell_sampler* sampler;
  check(knell_pool_create(0, &pool, &error));
  check(
      knell_postmerger_create_sampler(likelihood, priors, DIMENSION, NULL, pool, &sampler, &error));
  check(knell_sampler_run(sampler, NULL, NULL, NULL, &error));
  report(sampler);

  knell_sampler_free(sampler);
  knell_pool_free(pool);
  knell_postmerger_free(likelihood);
  knell_network_free(network);
  return 0;
}
