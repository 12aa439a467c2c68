#include "commands.hpp"

#include <array>
#include <charconv>
#include <vector>

#include "checkpoints.hpp"

namespace knell::cli {
namespace {

constexpr size_t kOutputChunkBytes = 1 << 16;

void sample(knell_sampler* sampler, const FitArguments& arguments) {
  Checkpoints checkpoints(sampler, knell_checkpoint_read, knell_checkpoint_write,
                          arguments.checkpoint_path, arguments.checkpoint_interval_s);
  ProgressDisplay display;
  knell_progress progress;
  call(knell_sampler_get_progress, sampler, &progress);
  while (progress.phase != KNELL_PHASE_FINISHED) {
    call(knell_sampler_step, sampler);
    call(knell_sampler_get_progress, sampler, &progress);
    display.show(progress);
    checkpoints.after_step(progress.phase == KNELL_PHASE_FINISHED);
  }
}

Owned<knell_sampler> make_sampler(const knell_case* analysis, const FitArguments& arguments,
                                  const knell_pool* pool) {
  knell_sampler_options options;
  call(knell_sampler_options_init, &options, sizeof(options));
  call(knell_case_get_sampler_options, analysis, &options);
  options.seed = arguments.seed.value_or(options.seed);
  options.method = arguments.method.value_or(options.method);
  options.effective_draws = arguments.draws.value_or(options.effective_draws);
  Owned<knell_flow> flow(nullptr, knell_flow_free);
  if (!arguments.weights_path.empty()) {
    if (options.method == KNELL_METHOD_DEFAULT) {
      throw Failure(kExitBadInput, "--weights needs --method flow or flow-only");
    }
    flow = make(knell_flow_free, knell_flow_read, arguments.weights_path.c_str());
    options.flow = flow.get();
  }
  return make(knell_sampler_free, knell_case_create_sampler, analysis, &options, pool);
}

bool converged(const knell_sampler* sampler) {
  knell_summary summary;
  call(knell_sampler_get_summary, sampler, &summary);
  return summary.verdict == KNELL_VERDICT_CONVERGED;
}

using Report = std::array<char, KNELL_MESSAGE_SIZE>;

/// The models' structs give the same names to what they have in common.
template <class Options, class Segment>
void fill_in_common(const SimulateArguments& arguments, Options& options, Segment& segment) {
  options.parameters = arguments.parameters.c_str();
  options.snr = arguments.snr;
  options.psd_path = arguments.psd_path.c_str();
  options.asd_path = arguments.asd_path.c_str();
  options.add_noise = arguments.zero_noise ? 0 : 1;
  options.seed = arguments.seed;
  options.overwrite = arguments.force ? 1 : 0;
  const auto replace = [](double& fallback, double stated) {
    if (!std::isnan(stated)) fallback = stated;
  };
  replace(segment.duration_s, arguments.duration_s);
  replace(segment.minimum_frequency_hz, arguments.minimum_frequency_hz);
  replace(segment.maximum_frequency_hz, arguments.maximum_frequency_hz);
}

void simulate_postmerger(const SimulateArguments& arguments, Report& report) {
  const SimulateArguments::Postmerger& own = arguments.postmerger;
  knell_simulation_options options = own.options;
  fill_in_common(arguments, options, options);
  options.waveform_path = own.waveform_path.c_str();
  options.waveform_format = own.waveform_format.c_str();
  options.oscillators = own.oscillators.c_str();
  options.detectors = own.detectors.c_str();
  options.noise = own.noise.c_str();
  call(knell_simulation_write, &options, &own.binary, arguments.folder.c_str(), report.data(),
       report.size());
}

void simulate_mbhb(const SimulateArguments& arguments, Report& report) {
  SimulateArguments::Mbhb own = arguments.mbhb;
  knell_mbhb_simulation_options options;
  call(knell_mbhb_simulation_options_init, &options, sizeof(options));
  fill_in_common(arguments, options, own.layout);
  options.draw = own.draw ? 1 : 0;
  options.foreground = own.foreground.c_str();
  options.population_size = own.population_size;
  own.observatory.mission = own.detector.c_str();
  call(knell_mbhb_simulation_write, &options, &own.observatory, &own.layout,
       arguments.folder.c_str(), report.data(), report.size());
}

}  // namespace

void fit(const FitArguments& arguments) {
  const auto analysis = read_case(arguments.case_path);
  call(knell_result_check_path, arguments.result_path.c_str());
  // Read now, so that a fault in it costs no fit. The sampler never sees it.
  Owned<knell_table> signal(nullptr, knell_table_free);
  if (!arguments.signal_path.empty()) {
    signal = make(knell_table_free, knell_case_read_signal, analysis.get(),
                  arguments.signal_path.c_str());
  }
  const auto pool = make(knell_pool_free, knell_pool_create, arguments.threads);

  const Stopwatch stopwatch;
  const auto sampler = make_sampler(analysis.get(), arguments, pool.get());
  if (arguments.fit_subsets) call(knell_postmerger_fit_subsets, sampler.get());
  sample(sampler.get(), arguments);
  const auto result = make(knell_result_free, knell_result_create, analysis.get(), sampler.get(),
                           stopwatch.seconds(), pool.get());

  if (signal && converged(sampler.get())) {
    double fitting_factor = 0;
    call(knell_result_compare, result.get(), signal.get(), &fitting_factor);
  }
  call(knell_result_write, result.get(), arguments.result_path.c_str(), pool.get());
  const char* summary = nullptr;
  call(knell_result_describe, result.get(), &summary);
  print(summary + ("The result is in " + arguments.result_path + "\n"));
}

void loglike(const LoglikeArguments& arguments) {
  const auto analysis = read_case(arguments.case_path);
  const auto pool = make(knell_pool_free, knell_pool_create, arguments.threads);
  const auto table =
      make(knell_table_free, knell_case_read_points, analysis.get(), arguments.points_path.c_str());
  const double* points = nullptr;
  int64_t count = 0;
  int64_t dimension = 0;
  call(knell_table_get, table.get(), &points, &count, &dimension);
  std::vector<double> values(count);
  call(knell_case_evaluate, analysis.get(), points, count * dimension, values.data(), count,
       pool.get());

  std::string text;
  for (const double value : values) {
    std::array<char, 32> digits;
    text.append(digits.data(), std::to_chars(digits.begin(), digits.end(), value).ptr) += '\n';
    if (text.size() < kOutputChunkBytes) continue;
    print(text);
    text.clear();
  }
  print(text);
}

SimulateArguments::SimulateArguments() {
  call(knell_binary_init, &postmerger.binary, sizeof(postmerger.binary));
  call(knell_simulation_options_init, &postmerger.options, sizeof(postmerger.options));
  call(knell_observatory_init, &mbhb.observatory, sizeof(mbhb.observatory));
  call(knell_tdi_layout_init, &mbhb.layout, sizeof(mbhb.layout));
  mbhb.detector = mbhb.observatory.mission;
  mbhb.observatory.reference_time_s = NAN;
}

void simulate(const SimulateArguments& arguments) {
  Report report = {};
  (arguments.model == "mbhb" ? simulate_mbhb : simulate_postmerger)(arguments, report);
  print(report.data() + ("The case is in " + arguments.folder + "\n"));
}

void selftest(std::int64_t threads) {
  Report report = {};
  try {
    call(knell_selftest_run, threads, report.data(), report.size());
  } catch (const Failure&) {
    print(report.data());
    throw;
  }
  print(report.data());
}

}  // namespace knell::cli
