/* Simulates a day of Taiji data with a massive black-hole merger and fits it blindly, in memory.
 *
 *   cc fit_mbhb.c $(pkg-config --cflags --libs knell)
 */
#include <knell.h>
#include <stdio.h>
#include <stdlib.h>

/* A and E, each complex, on the bins from 0.1 to 33 mHz. */
enum { FIRST_BIN = 9, BINS = 2872, LENGTH = 2 * 2 * BINS, DIMENSION = KNELL_MBHB_DIMENSION };

static knell_error error;

static void check(knell_status status) {
  if (status == KNELL_OK) return;
  fprintf(stderr, "%s\n", error.message);
  exit(1);
}

static knell_mbhb* simulate(void) {
  knell_observatory taiji;
  knell_tdi_layout layout;
  check(knell_observatory_init(&taiji, sizeof taiji, &error));
  check(knell_tdi_layout_init(&layout, sizeof layout, &error));
  taiji.reference_time_s = 100 * 86400.0;
  layout.first_bin = FIRST_BIN;

  const double source[DIMENSION] = {4e5, 0.7, 0.3, -0.2, 50, 1, 4e4, 0.8, 0.5, 2, 1};
  const uint64_t seed = 1;
  static double data[LENGTH];
  check(knell_mbhb_simulate(&taiji, &layout, source, DIMENSION, &seed, data, LENGTH, &error));
  knell_mbhb* likelihood;
  check(knell_mbhb_create(&taiji, &layout, data, LENGTH, &likelihood, &error));
  return likelihood;
}

int main(void) {
  knell_mbhb* likelihood = simulate();
  knell_prior priors[DIMENSION];
  knell_sampler* sampler;
  check(knell_mbhb_get_priors(priors, DIMENSION, &error));
  check(knell_mbhb_create_sampler(likelihood, priors, DIMENSION, NULL, NULL, &sampler, &error));
  check(knell_sampler_run(sampler, NULL, NULL, NULL, &error));

  knell_summary summary;
  check(knell_sampler_get_summary(sampler, &summary, &error));
  const int64_t length = summary.draw_count * summary.column_count;
  double* draws = malloc(length * sizeof *draws);
  check(knell_sampler_get_draws(sampler, draws, length, &error));
  double sum = 0;
  for (int64_t row = 0; row < summary.draw_count; ++row) sum += draws[row * summary.column_count];
  printf("mean chirp mass = %.0f\n", sum / (double)summary.draw_count);

  free(draws);
  knell_sampler_free(sampler);
  knell_mbhb_free(likelihood);
  return 0;
}
