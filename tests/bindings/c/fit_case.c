/* fit_case CASE SEED DRAWS RESULT: writes raw draws and a result. A Ctrl-C that it sends itself
 * stops the fit on the way, and it then goes on. */
#include <knell.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>

static knell_error error;
static volatile sig_atomic_t interrupted;

static void check(knell_status status) {
  if (status == KNELL_OK) return;
  fprintf(stderr, "%s\n", error.message);
  exit(1);
}

static void note_interrupt(int number) { interrupted = number; }

static int32_t on_progress(const knell_progress* progress, void* context) {
  int* steps = context;
  (void)progress;
  if (++*steps == 2) raise(SIGINT);
  return interrupted;
}

static void write_draws(const knell_sampler* sampler, const char* path) {
  knell_summary summary;
  check(knell_sampler_get_summary(sampler, &summary, &error));
  const int64_t length = summary.draw_count * summary.column_count;
  double* draws = malloc(length * sizeof *draws);
  check(knell_sampler_get_draws(sampler, draws, length, &error));
  FILE* file = fopen(path, "wb");
  fwrite(draws, sizeof *draws, length, file);
  fclose(file);
  free(draws);
}

int main(int argc, char** argv) {
  if (argc != 5) return 2;
  knell_case* analysis;
  knell_sampler_options options;
  knell_sampler* sampler;
  check(knell_case_read(argv[1], &analysis, &error));
  check(knell_sampler_options_init(&options, sizeof options, &error));
  check(knell_case_get_sampler_options(analysis, &options, &error));
  options.seed = strtoull(argv[2], NULL, 10);
  check(knell_case_create_sampler(analysis, &options, NULL, &sampler, &error));

  int steps = 0;
  signal(SIGINT, note_interrupt);
  if (knell_sampler_run(sampler, NULL, on_progress, &steps, &error) != KNELL_CANCELLED) return 3;
  if (steps != 2) return 4;
  check(knell_sampler_run(sampler, NULL, NULL, NULL, &error));
  write_draws(sampler, argv[3]);

  knell_result* result;
  check(knell_result_create(analysis, sampler, 1, NULL, &result, &error));
  check(knell_result_write(result, argv[4], NULL, &error));
  knell_result_free(result);
  knell_sampler_free(sampler);
  knell_case_free(analysis);
  return 0;
}
