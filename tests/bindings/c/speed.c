/* The program that tests/bench/scaling.py times, and the model for each language's.
 *
 * It reads lines of `REPEATS ACTION SIZE PATH`, does the action so many times on one thread, and
 * answers `done`. An action keeps what it makes for the later ones.
 */
#include <knell.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { FLOW_DIMENSION = 4, TRAINING_ROUNDS = 2, MAX_DIMENSION = 128 };
static const double REMNANT[] = {-21, -2, 2700, 0, 1};
static const double BLACK_HOLES[] = {4e5, 0.7, 0.3, -0.2, 50, 1, 4e4, 0.8, 0.5, 2, 1};
static const double OBSERVED[FLOW_DIMENSION] = {0.1, 0.2, 0.3, 0.4};

static knell_error error;
static double size;
static char path[4096];

static knell_case* analysis;
static knell_sampler* sampler;
static knell_table* table;
static knell_flow* flow;
static const double* points;
static int64_t point_count, dimension, input_length;
static double *inputs, *simulated;

static void check(knell_status status) {
  if (status == KNELL_OK) return;
  fprintf(stderr, "%s\n", error.message);
  exit(1);
}

static double* doubles(int64_t length) { return malloc(length * sizeof(double)); }

static void replace_inputs(int64_t length) {
  free(inputs);
  inputs = doubles(length);
  input_length = length;
}

static void simulate_postmerger(void) {
  knell_simulation_options options;
  knell_binary binary;
  char report[KNELL_MESSAGE_SIZE];
  check(knell_simulation_options_init(&options, sizeof options, &error));
  check(knell_binary_init(&binary, sizeof binary, &error));
  options.duration_s = size;
  options.overwrite = 1;
  check(knell_simulation_write(&options, &binary, "simulated", report, sizeof report, &error));
}

static void write_black_holes(double duration_s, const char* foreground, int64_t population_size) {
  knell_mbhb_simulation_options options;
  knell_observatory observatory;
  knell_tdi_layout layout;
  char report[KNELL_MESSAGE_SIZE];
  check(knell_mbhb_simulation_options_init(&options, sizeof options, &error));
  check(knell_observatory_init(&observatory, sizeof observatory, &error));
  check(knell_tdi_layout_init(&layout, sizeof layout, &error));
  options.overwrite = 1;
  options.foreground = foreground;
  options.population_size = population_size;
  observatory.reference_time_s = NAN;
  layout.duration_s = duration_s;
  check(knell_mbhb_simulation_write(&options, &observatory, &layout, "simulated", report,
                                    sizeof report, &error));
}

static void simulate_mbhb(void) { write_black_holes(size, NULL, KNELL_GALAXY_SIZE); }
static void foreground(void) { write_black_holes(86400, path, (int64_t)size); }

static void read_case(void) {
  knell_case_free(analysis);
  check(knell_case_read(path, &analysis, &error));
}

static void read_points(void) {
  knell_table_free(table);
  check(knell_case_read_points(analysis, path, &table, &error));
  check(knell_table_get(table, &points, &point_count, &dimension, &error));
}

static void single(void) {
  double value;
  check(knell_case_evaluate(analysis, points, dimension, &value, 1, NULL, &error));
}

static void batch(void) {
  double* values = doubles(point_count);
  check(knell_case_evaluate(analysis, points, point_count * dimension, values, point_count, NULL,
                            &error));
  free(values);
}

static void remnant(void) {
  const int64_t length = 2 * (int64_t)size;
  double* waveform = doubles(length);
  check(knell_postmerger_get_waveform(REMNANT, 5, 16384, waveform, length, &error));
  free(waveform);
}

static void frequencies(void) {
  replace_inputs((int64_t)size);
  for (int64_t i = 0; i < input_length; ++i) inputs[i] = 0.03 * (double)(i + 1) / size;
}

static void chirp(void) {
  double peak_hz;
  double* waveform = doubles(3 * input_length);
  check(knell_mbhb_get_waveform(BLACK_HOLES, KNELL_MBHB_DIMENSION, inputs, input_length, waveform,
                                3 * input_length, &peak_hz, &error));
  free(waveform);
}

static void draws(void) {
  knell_summary summary;
  check(knell_sampler_get_summary(sampler, &summary, &error));
  const int64_t length = summary.draw_count * summary.column_count;
  double* cells = doubles(length);
  check(knell_sampler_get_draws(sampler, cells, length, &error));
  free(cells);
}

static void start(void) {
  knell_sampler_options options;
  knell_sampler_free(sampler);
  check(knell_sampler_options_init(&options, sizeof options, &error));
  check(knell_case_get_sampler_options(analysis, &options, &error));
  check(knell_case_create_sampler(analysis, &options, NULL, &sampler, &error));
}

static void fit(void) {
  start();
  check(knell_sampler_run(sampler, NULL, NULL, NULL, &error));
  draws();
}

static void resume(void) {
  int64_t found;
  start();
  check(knell_checkpoint_read(sampler, path, &found, &error));
}

static void write_result(void) {
  knell_result* result;
  check(knell_result_create(analysis, sampler, 0, NULL, &result, &error));
  check(knell_result_write(result, path, NULL, &error));
  knell_result_free(result);
}

static int32_t gaussian(const double* rows, int64_t count, int64_t width, double* log_likelihood,
                        void* context) {
  (void)context;
  for (int64_t i = 0; i < count; ++i) {
    double sum = 0;
    for (int64_t d = 0; d < width; ++d) sum += rows[i * width + d] * rows[i * width + d];
    log_likelihood[i] = -sum / 2;
  }
  return 0;
}

static void dimensions(void) { dimension = (int64_t)size; }

static void sample(void) {
  const knell_prior box = {KNELL_PRIOR_UNIFORM, -10, 10, 0, 1};
  knell_prior priors[MAX_DIMENSION];
  knell_sampler_options options;
  for (int d = 0; d < MAX_DIMENSION; ++d) priors[d] = box;
  check(knell_sampler_options_init(&options, sizeof options, &error));
  options.effective_draws = (int64_t)size;
  knell_sampler_free(sampler);
  check(knell_sampler_create(priors, dimension, &options, NULL, 0, NULL, &sampler, &error));
  check(knell_sampler_run(sampler, gaussian, NULL, NULL, &error));
  draws();
}

/* The time of training does not depend on the values. */
static void pairs(void) {
  replace_inputs(FLOW_DIMENSION * (int64_t)size);
  free(simulated);
  simulated = doubles(input_length);
  for (int64_t i = 0; i < input_length; ++i) {
    inputs[i] = sin((double)i);
    simulated[i] = inputs[i] + cos(3.0 * (double)i) / 2;
  }
}

static void train(void) {
  knell_training_options options;
  knell_trainer* trainer;
  check(knell_training_options_init(&options, sizeof options, &error));
  options.rounds = TRAINING_ROUNDS;
  check(knell_trainer_create(inputs, input_length, simulated, input_length,
                             input_length / FLOW_DIMENSION, &options, NULL, &trainer, &error));
  for (int round = 0; round < TRAINING_ROUNDS; ++round) check(knell_trainer_step(trainer, &error));
  knell_flow_free(flow);
  check(knell_trainer_create_flow(trainer, &flow, &error));
  knell_trainer_free(trainer);
}

static void flow_draws(void) {
  replace_inputs(FLOW_DIMENSION * (int64_t)size);
  check(knell_flow_draw(flow, OBSERVED, FLOW_DIMENSION, 1, inputs, input_length, NULL, &error));
}

static void flow_density(void) {
  const int64_t count = input_length / FLOW_DIMENSION;
  double* values = doubles(count);
  check(knell_flow_evaluate(flow, OBSERVED, FLOW_DIMENSION, inputs, input_length, values, count,
                            NULL, &error));
  free(values);
}

typedef void (*action)(void);

static action action_named(const char* name) {
  static const struct {
    const char* name;
    action act;
  } actions[] = {
      {"simulate_postmerger", simulate_postmerger},
      {"simulate_mbhb", simulate_mbhb},
      {"foreground", foreground},
      {"case", read_case},
      {"points", read_points},
      {"single", single},
      {"batch", batch},
      {"remnant", remnant},
      {"frequencies", frequencies},
      {"chirp", chirp},
      {"fit", fit},
      {"resume", resume},
      {"draws", draws},
      {"write", write_result},
      {"dimensions", dimensions},
      {"sample", sample},
      {"pairs", pairs},
      {"train", train},
      {"flow_draws", flow_draws},
      {"flow_density", flow_density},
  };
  for (size_t i = 0; i < sizeof actions / sizeof *actions; ++i) {
    if (strcmp(name, actions[i].name) == 0) return actions[i].act;
  }
  fprintf(stderr, "unknown action %s\n", name);
  exit(2);
}

int main(void) {
  char repeats[32], name[32], number[32];
  while (scanf("%31s %31s %31s %4095s", repeats, name, number, path) == 4) {
    const action act = action_named(name);
    size = strtod(number, NULL);
    for (long left = strtol(repeats, NULL, 10); left > 0; --left) act();
    puts("done");
    fflush(stdout);
  }
  return 0;
}
