/* Simulates a black-hole merger and fits it in one static buffer, with no call to malloc.
 *
 *   cc fit_without_heap.c $(pkg-config --cflags --libs knell)
 */
#include <knell.h>
#include <stdio.h>

enum { BINS = 2872, LENGTH = 2 * 2 * BINS, DIMENSION = KNELL_MBHB_DIMENSION, ROOM = 1 << 20 };

static char workspace[64 << 20];
static double data[LENGTH], draws[ROOM];
static knell_error error;

/* KNELL_OK is 0, so each chain of calls stops at the first failure. */
static int make_likelihood(knell_mbhb** likelihood) {
  const double source[DIMENSION] = {3e5, 0.5, 0.1, 0.4, -20, 2, 3e4, 1, -0.3, 4, 0.5};
  const uint64_t seed = 1;
  knell_observatory taiji;
  knell_tdi_layout layout;
  if (knell_observatory_init(&taiji, sizeof taiji, &error) ||
      knell_tdi_layout_init(&layout, sizeof layout, &error)) {
    return 1;
  }
  layout.first_bin = 9;
  return knell_mbhb_simulate(&taiji, &layout, source, DIMENSION, &seed, data, LENGTH, &error) ||
         knell_mbhb_create(&taiji, &layout, data, LENGTH, likelihood, &error);
}

static int get_draws(const knell_sampler* sampler, knell_summary* summary) {
  if (knell_sampler_get_summary(sampler, summary, &error)) return 1;
  const int64_t length = summary->draw_count * summary->column_count;
  /* knell refuses an array that is too short. */
  return knell_sampler_get_draws(sampler, draws, length < ROOM ? length : ROOM, &error);
}

static int fit(knell_summary* summary) {
  knell_mbhb* likelihood = NULL;
  knell_sampler* sampler = NULL;
  knell_prior priors[DIMENSION];
  const int failed =
      make_likelihood(&likelihood) || knell_mbhb_get_priors(priors, DIMENSION, &error) ||
      knell_mbhb_create_sampler(likelihood, priors, DIMENSION, NULL, NULL, &sampler, &error) ||
      knell_sampler_run(sampler, NULL, NULL, NULL, &error) || get_draws(sampler, summary);
  knell_sampler_free(sampler);
  knell_mbhb_free(likelihood);
  return failed;
}

int main(void) {
  setvbuf(stdout, NULL, _IONBF, 0); /* Or printf would allocate a buffer. */
  knell_summary summary;
  int64_t peak_bytes;
  if (knell_workspace_begin(workspace, sizeof workspace, &error) || fit(&summary) ||
      knell_workspace_end(&peak_bytes, &error)) {
    fprintf(stderr, "%s\n", error.message);
    return 1;
  }
  double sum = 0;
  for (int64_t row = 0; row < summary.draw_count; ++row) sum += draws[row * summary.column_count];
  printf("mean chirp mass = %.0f\n", sum / (double)summary.draw_count);
  printf("workspace used = %.1f MB\n", (double)peak_bytes / 1e6);
  return 0;
}
