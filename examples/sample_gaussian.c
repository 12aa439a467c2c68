/* Samples a likelihood of one's own: a unit Gaussian in a box, whose evidence is 1 / 100.
 *
 *   cc sample_gaussian.c $(pkg-config --cflags --libs knell)
 */
#include <knell.h>
#include <stdio.h>

enum { DIMENSION = 2 };

static int32_t gaussian(const double* points, int64_t count, int64_t dimension,
                        double* log_likelihood, void* context) {
  const double log_two_pi = 1.8378770664093453;
  (void)context;
  for (int64_t i = 0; i < count; ++i) {
    const double* x = points + i * dimension;
    log_likelihood[i] = -0.5 * (x[0] * x[0] + x[1] * x[1]) - log_two_pi;
  }
  return 0;
}

int main(void) {
  const knell_prior priors[DIMENSION] = {
      {.kind = KNELL_PRIOR_UNIFORM, .minimum = -5, .maximum = 5},
      {.kind = KNELL_PRIOR_UNIFORM, .minimum = -5, .maximum = 5}};
  knell_error error;
  knell_sampler* sampler = NULL;
  knell_summary summary;

  /* KNELL_OK is 0, so the chain stops at the first failure. */
  const int failed =
      knell_sampler_create(priors, DIMENSION, NULL, NULL, 0, NULL, &sampler, &error) ||
      knell_sampler_run(sampler, gaussian, NULL, NULL, &error) ||
      knell_sampler_get_summary(sampler, &summary, &error);
  if (failed) {
    fprintf(stderr, "%s\n", error.message);
  } else {
    printf("ln Z = %.3f +- %.3f\n", summary.log_evidence, summary.log_evidence_error);
  }
  knell_sampler_free(sampler);
  return failed;
}
