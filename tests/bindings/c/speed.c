/* speed CASE.toml POINTS.txt: the baseline for every language's benchmark.
 *
 * On one thread, it gives the CPU time of a call on the first point, of a call on all the points,
 * and of a fit up to its draws. Each is the least of several trials.
 */
#include <knell.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { TRIALS = 7, FIT_TRIALS = 3 };
static const double TRIAL_LENGTH_S = 0.1;

static knell_error error;

static void check(knell_status status) {
  if (status == KNELL_OK) return;
  fprintf(stderr, "%s\n", error.message);
  exit(1);
}

static double cpu_time_s(void) { return (double)clock() / CLOCKS_PER_SEC; }

static double time_calls_s(const knell_case* analysis, const double* points, int64_t count,
                           int64_t dimension, int64_t calls) {
  double* values = malloc(count * sizeof *values);
  const double start_s = cpu_time_s();
  for (int64_t call = 0; call < calls; ++call) {
    check(knell_case_evaluate(analysis, points, count * dimension, values, count, NULL, &error));
  }
  const double elapsed_s = cpu_time_s() - start_s;
  free(values);
  return elapsed_s;
}

static double time_point_us(const knell_case* analysis, const double* points, int64_t count,
                            int64_t dimension) {
  int64_t calls = 1;
  while (time_calls_s(analysis, points, count, dimension, calls) < TRIAL_LENGTH_S) calls *= 2;
  double least_s = 0;
  for (int trial = 0; trial < TRIALS; ++trial) {
    const double elapsed_s = time_calls_s(analysis, points, count, dimension, calls);
    if (trial == 0 || elapsed_s < least_s) least_s = elapsed_s;
  }
  return 1e6 * least_s / (double)(calls * count);
}

static void fit(const knell_case* analysis) {
  knell_sampler_options options;
  knell_sampler* sampler;
  knell_summary summary;
  check(knell_sampler_options_init(&options, sizeof options, &error));
  check(knell_case_get_sampler_options(analysis, &options, &error));
  check(knell_case_create_sampler(analysis, &options, NULL, &sampler, &error));
  check(knell_sampler_run(sampler, NULL, NULL, NULL, &error));
  check(knell_sampler_get_summary(sampler, &summary, &error));
  const int64_t length = summary.draw_count * summary.column_count;
  double* draws = malloc(length * sizeof *draws);
  check(knell_sampler_get_draws(sampler, draws, length, &error));
  free(draws);
  knell_sampler_free(sampler);
}

static double time_fit_s(const knell_case* analysis) {
  double least_s = 0;
  for (int trial = 0; trial < FIT_TRIALS; ++trial) {
    const double start_s = cpu_time_s();
    fit(analysis);
    const double elapsed_s = cpu_time_s() - start_s;
    if (trial == 0 || elapsed_s < least_s) least_s = elapsed_s;
  }
  return least_s;
}

int main(int argc, char** argv) {
  if (argc != 3) {
    fprintf(stderr, "Usage: speed CASE.toml POINTS.txt\n");
    return 2;
  }
  knell_case* analysis;
  knell_table* table;
  const double* points;
  int64_t count, dimension;
  check(knell_case_read(argv[1], &analysis, &error));
  check(knell_case_read_points(analysis, argv[2], &table, &error));
  check(knell_table_get(table, &points, &count, &dimension, &error));

  printf("single_call_us %.3f\n", time_point_us(analysis, points, 1, dimension));
  printf("batch_us_per_point %.3f\n", time_point_us(analysis, points, count, dimension));
  printf("fit_cpu_s %.3f\n", time_fit_s(analysis));

  knell_table_free(table);
  knell_case_free(analysis);
  return 0;
}
