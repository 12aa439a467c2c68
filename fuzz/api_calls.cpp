// A sound call of each function of knell.h, in the header's order.

#include <atomic>

#include "fuzz/api_host.hpp"

namespace knell::fuzz {
namespace {

using Count = Result<int64_t>;
using Number = Result<double>;
using Text = Result<const char*>;

constexpr uint64_t kSeed = 1;
constexpr size_t kSpaceDataSize = 4 * kSpaceBinCount;

constexpr Use<knell_case> kCase;
constexpr Use<knell_flow> kFlow;
constexpr Use<knell_foreground> kForeground;
constexpr Use<knell_inspiral> kInspiral;
constexpr Use<knell_journal> kJournal;
constexpr Use<knell_mbhb> kMbhb;
constexpr Use<knell_network> kNetwork;
constexpr Use<knell_pool> kPool;
constexpr Use<knell_postmerger> kPostmerger;
constexpr Use<knell_result> kResult;
constexpr Use<knell_study> kStudy;
constexpr Use<knell_trainer> kTrainer;
constexpr New<knell_sampler> kNewSampler;
constexpr UseSampler kHostRun = {Fit::kHost};
constexpr UseSampler kFinishedRun = {Fit::kHost, KNELL_PHASE_FINISHED};
constexpr UseSampler kRemnantFit = {Fit::kPostmerger};
constexpr UseSampler kFinishedFit = {Fit::kPostmerger, KNELL_PHASE_FINISHED};

In<char> bytes(const std::string& text) { return {{text.begin(), text.end()}}; }
In<int64_t> peak_alone() { return {{KNELL_OSCILLATOR_PEAK}}; }
In<double> frequencies() { return {ramp(3, 1e-3, 2e-3)}; }
In<double> many_black_holes() { return {repeated(black_holes(), 3)}; }

Doubles timed_remnant() {
  Doubles point = remnant();
  point.push_back(-1e-3);
  return point;
}

Priors inspiral_priors(Host& host) {
  Priors priors = remnant_priors();
  knell_inspiral_get_priors(host.handle<knell_inspiral>(), priors.data(), std::ssize(priors),
                            nullptr);
  return priors;
}

knell_tdi_layout short_series() {
  knell_tdi_layout layout = short_spectrum();
  layout.domain = KNELL_DOMAIN_TIME;
  layout.step_s = layout.duration_s * 2 / kSpaceDataSize;
  layout.minimum_frequency_hz = 1e-3;
  return layout;
}

knell_mbhb_simulation_options small_merger() {
  knell_mbhb_simulation_options options = defaults(knell_mbhb_simulation_options_init);
  options.overwrite = 1;
  return options;
}

knell_mbhb_simulation_options merger_in_galaxy() {
  knell_mbhb_simulation_options options = small_merger();
  options.foreground = "population";
  options.population_size = 3;
  return options;
}

void count_task(int64_t /*index*/, void* count) { ++*static_cast<std::atomic<int>*>(count); }

void run_tasks(Host& host) {
  std::atomic<int> done = 0;
  const auto count = host.spoiler.one_of<int64_t>(3, {0, 1, 100, -1, INT64_MIN});
  const knell_task_function task = host.spoiler.flips() ? nullptr : count_task;
  host.call(knell_pool_run, kPool, Exactly{count}, Exactly{task}, Exactly{&done});
  expect(done == (host.status == KNELL_OK ? count : 0), "each task is run once");
}

/// It gets no further than its checks, since a whole run takes seconds. sweep_test.cpp has one.
void start_selftest(Host& host) {
  const auto thread_count = host.spoiler.one_of<int64_t>(-1, {1025, INT64_MAX, INT64_MIN});
  host.call(knell_selftest_run, Exactly{thread_count}, OutText{64});
}

Use<knell_network> gated_network(Host& host) {
  call(knell_network_set_gate, host.handle<knell_network>(), KNELL_GATE_ON, 0.0);
  return kNetwork;
}

void create_pool(Host& host) {
  const auto count = host.spoiler.one_of<int64_t>(2, {1, 3, -1, 1025, INT64_MAX, INT64_MIN});
  host.call(knell_pool_create, Exactly{count}, New<knell_pool>());
}

size_t asked_count(Host& host) {
  Doubles points(size_t{1} << 14);
  int64_t count = 1;
  knell_sampler_ask(host.sampler(kHostRun), points.data(), std::ssize(points), &count, nullptr);
  return count;
}

/// A few steps, on a likelihood that may be spoilt.
void run_sampler(Host& host) {
  struct Context {
    double factor;
    int32_t likelihood_cancels;
    size_t steps_left;
  } context = {host.spoiler.number(1), host.spoiler.flips() ? 1 : 0, 1 + host.spoiler.choose(4)};
  const knell_likelihood_function likelihood = [](const double* points, int64_t count,
                                                  int64_t dimension, double* values, void* state) {
    normal_likelihood(points, count, dimension, values, nullptr);
    for (int64_t i = 0; i < count; ++i) values[i] *= static_cast<Context*>(state)->factor;
    return static_cast<Context*>(state)->likelihood_cancels;
  };
  const knell_progress_function count_down = [](const knell_progress*, void* state) -> int32_t {
    return --static_cast<Context*>(state)->steps_left == 0;
  };
  host.call(knell_sampler_run, kHostRun, Exactly{host.spoiler.flips() ? nullptr : likelihood},
            Exactly{count_down}, Exactly{&context});
}

size_t draws_size(Host& host) {
  knell_summary summary = {};
  knell_sampler_get_summary(host.sampler(kFinishedRun), &summary, nullptr);
  return summary.draw_count * summary.column_count;
}

template <class Save, class Handle>
OutText room_to_save(Save save, Handle* handle) {
  return {get<int64_t>(save, handle, nullptr, 0) + size_t{0}};
}

/// The foreground, which is finished unless that is spoilt.
Use<knell_foreground> finished_foreground(Host& host) {
  knell_foreground* const foreground = host.handle<knell_foreground>();
  if (host.spoiler.flips()) return kForeground;
  knell_foreground_add_binaries(foreground, galactic_binary().data(), KNELL_GALAXY_DIMENSION,
                                nullptr, nullptr);
  knell_foreground_finish(foreground, nullptr, nullptr);
  return kForeground;
}

/// So few are loud enough that the trainer gives up, after all its checks. Making the examples of
/// one that does not would take most of the fuzzer's time.
Priors faint_black_holes() {
  Priors priors = black_hole_priors();
  priors[6] = {KNELL_PRIOR_UNIFORM, 1e11, 2e11, 0, 1};
  return priors;
}

Use<knell_case> faint_case(Host& host) {
  if (!host.spoiler.flips()) host.adopt(make<knell_case>(knell_case_read, "faint.toml"));
  return kCase;
}

Use<knell_study> study_with_journal(Host& host) {
  knell_journal_add(host.handle<knell_journal>(), study_record().c_str(), nullptr);
  return kStudy;
}

/// The path of a file that `write` has just made.
template <class Write, class Handle>
OutPath written(Write write, Handle* handle) {
  write(handle, "out/saved", nullptr);
  return {"out/saved"};
}

// The arguments of these may use `host`.
#define CALL_AS(suffix, function, ...)                                      \
  {                                                                         \
#function suffix, [](Host & host) { host.call(function, __VA_ARGS__); } \
  }
#define CALL(function, ...) CALL_AS("", function, __VA_ARGS__)
#define INIT(type) CALL(type##_init, Result<type>(), int64_t{sizeof(type)})
#define FREE(type)                                        \
  {                                                       \
#type "_free", [](Host & host) { host.free<type>(); } \
  }

constexpr ApiCall kCalls[] = {
    CALL(knell_version_get, Count(), Text()),
    {"knell_selftest_run", start_selftest},
    {"knell_pool_create", create_pool},
    FREE(knell_pool),
    {"knell_pool_run", run_tasks},
    {"knell_workspace_begin", [](Host& host) { host.begin_workspace(); }},
    {"knell_workspace_end", [](Host& host) { host.end_workspace(); }},
    CALL(knell_prior_evaluate, In{host_priors()}, In{ramp(6, 0, 0.1)}, Out{2}),

    INIT(knell_sampler_options),
    CALL(knell_sampler_create, In{host_priors()}, Struct{few_particles()}, bytes("data"), kPool,
         kNewSampler),
    FREE(knell_sampler),
    CALL(knell_sampler_get_options, kHostRun, Struct{few_particles()}),
    CALL(knell_sampler_ask, kHostRun, Out{64 * host_priors().size()}, Count()),
    CALL(knell_sampler_tell, kHostRun, In{noise(asked_count(host), 9)}),
    CALL(knell_sampler_step, kRemnantFit),
    {"knell_sampler_run", run_sampler},
    CALL(knell_sampler_get_progress, kHostRun, Result<knell_progress>()),
    CALL(knell_sampler_get_trace, kFinishedRun,
         Out{size_t{KNELL_TRACE_COLUMN_COUNT} * KNELL_TRACE_MAX_ROWS}, Count()),
    CALL(knell_sampler_get_summary, kFinishedRun, Result<knell_summary>()),
    CALL(knell_sampler_get_draws, kFinishedRun, Out{draws_size(host)}),
    CALL(knell_sampler_save, kHostRun, room_to_save(knell_sampler_save, host.sampler(kHostRun)),
         Count()),
    CALL(knell_sampler_load, kHostRun, bytes(checkpoint_at(Fit::kHost, KNELL_PHASE_ANNEALING))),

    CALL(knell_detector_get_response, "H1", 1.0, 0.5, 0.3, 1e9, Result<knell_response>()),
    CALL(knell_detector_get_noise, "H1", Text()),
    CALL(knell_noise_get_curve, "aLIGO", Result<const double*>(), Result<const double*>(), Count()),
    CALL(knell_noise_estimate, In{noise(1024, 1e-21)}, 256.0, 2.0, 0.125, OutPair{1024}, Count(),
         Count()),
    INIT(knell_network_options),
    CALL(knell_network_create, Struct{small_segment()}, New<knell_network>()),
    FREE(knell_network),
    CALL(knell_network_get_band, kNetwork, Result<knell_band>()),
    CALL(knell_network_add_detector, kNetwork, "V1", InPair{{10, 2000, 5000}, ramp(3, 1e-46, 0)}),
    CALL(knell_network_set_strain, kNetwork, 0, kMergerS, -0.03125,
         In{noise(2 * kSampleCount, 1e-21)}),
    CALL(knell_network_set_spectrum, kNetwork, 0, kMergerS, -0.015625,
         In{noise(2 * kGroundBinCount, 1e-24)}),
    CALL(knell_network_set_gate, kNetwork, 1, 1e-3),
    CALL(knell_network_get_psd, kNetwork, 0, Out{kGroundBinCount}),
    CALL(knell_network_get_spectrum, kNetwork, 0, Out{2 * kGroundBinCount}),
    CALL(knell_network_get_inner_product, kNetwork, 0,
         InPair{noise(2 * kGroundBinCount, 1e-24), noise(2 * kGroundBinCount, 1e-24)}, Number()),
    CALL(knell_network_get_snr, kNetwork, In{remnant_waveform()}, Number()),
    CALL(knell_network_project, kNetwork, 0, In{remnant_waveform()}, Out{2 * kGroundBinCount}),
    CALL(knell_network_get_amplitude, kNetwork, In{remnant_waveform()}, Out{kGroundBinCount}),
    CALL(knell_network_get_fitting_factor, kNetwork, InPair{remnant_waveform(), remnant_waveform()},
         Number()),
    INIT(knell_injection),
    CALL(knell_network_inject, kNetwork, Struct{defaults(knell_injection_init)},
         In{remnant_waveform()}, Out{kSampleCount}),

    INIT(knell_binary),
    CALL(knell_binary_predict, Struct{neutron_stars()}, Result<knell_prediction>()),
    CALL(knell_postmerger_get_priors, Struct{neutron_stars()}, 0, 3.0, peak_alone(),
         In{remnant_priors()}),
    CALL(knell_postmerger_get_waveform, In{remnant()}, kSampleRateHz, Out{64}),
    CALL(knell_postmerger_resample, In{ramp(kSampleCount / 2, 0, 1 / kSampleRateHz)},
         In{remnant_waveform()}, kSampleRateHz, Out{64}),
    CALL(knell_postmerger_create, kNetwork, New<knell_postmerger>()),
    CALL_AS("/gated", knell_postmerger_create, gated_network(host), New<knell_postmerger>()),
    FREE(knell_postmerger),
    CALL(knell_postmerger_get_noise_evidence, kPostmerger, Number()),
    CALL(knell_postmerger_get_gate, kPostmerger, Result<knell_gate>()),
    CALL(knell_postmerger_get_time_range, kPostmerger, Number(), Number()),
    CALL(knell_postmerger_evaluate, kPostmerger, In{repeated(remnant(), 2)}, Out{2}, kPool),
    CALL_AS("/timed", knell_postmerger_evaluate, kPostmerger, In{timed_remnant()}, Out{1}, kPool),
    CALL(knell_postmerger_get_spectral_peaks, kPostmerger, In{timed_remnant()}, Out{1}, kPool),
    CALL(knell_postmerger_create_sampler, kPostmerger, In{remnant_priors()},
         Struct{few_particles()}, kPool, kNewSampler),
    CALL(knell_postmerger_fit_subsets, kRemnantFit),
    CALL(knell_postmerger_get_hypothesis, kFinishedFit, 0, 1, Result<knell_hypothesis>()),
    INIT(knell_inspiral_options),
    CALL(knell_inspiral_create, kNetwork, Struct{defaults(knell_inspiral_options_init)},
         peak_alone(), In{inspiral_draws()}, New<knell_inspiral>()),
    FREE(knell_inspiral),
    CALL(knell_inspiral_get_info, kInspiral, Result<knell_inspiral_info>()),
    CALL(knell_inspiral_get_priors, kInspiral, In{remnant_priors()}),
    CALL(knell_inspiral_create_sampler, kInspiral, kPostmerger, In{inspiral_priors(host)},
         Struct{few_particles()}, kPool, kNewSampler),
    CALL(knell_postmerger_reconstruct, kPostmerger, In{timed_remnant()}, 6, Out{3 * kSampleCount},
         Out{3 * kGroundBinCount}, kPool),

    INIT(knell_observatory),
    CALL(knell_observatory_get_psd, Struct{taiji()}, frequencies(), Out{6}),
    INIT(knell_tdi_layout),
    CALL(knell_mbhb_get_priors, In{black_hole_priors()}),
    CALL(knell_mbhb_admit_priors, In{black_hole_priors()}),
    CALL(knell_mbhb_get_waveform, In{black_holes()}, frequencies(), Out{9}, Number()),
    CALL(knell_mbhb_get_response, Struct{taiji()}, In{black_holes()}, 0.0, frequencies(), Out{18}),
    CALL(knell_mbhb_simulate, Struct{taiji()}, Struct{short_spectrum()}, In{black_holes()},
         Result<uint64_t>(), Out{kSpaceDataSize}),
    CALL_AS("/series", knell_mbhb_simulate, Struct{taiji()}, Struct{short_series()},
            In{black_holes()}, Result<uint64_t>(), Out{kSpaceDataSize}),
    CALL(knell_mbhb_change_frame, Struct{taiji()}, 1, In{black_holes()}),
    CALL(knell_mbhb_move_reference_time, Struct{taiji()}, 1e7, In{black_holes()}, Out{1}),
    CALL(knell_mbhb_get_sky_images, In{black_holes()},
         Out{size_t{KNELL_SKY_MODE_COUNT} * KNELL_MBHB_DIMENSION}),
    CALL(knell_mbhb_get_sky, Struct{taiji()}, many_black_holes(), 0, Result<knell_sky>()),
    CALL(knell_mbhb_get_sky_map, Struct{taiji()}, many_black_holes(), 0, Result<knell_sky>(),
         Out{size_t{2} * KNELL_SKY_MAP_COLUMN_COUNT}, Count()),
    CALL(knell_mbhb_create, Struct{taiji()}, Struct{short_spectrum()},
         In{noise(kSpaceDataSize, 1e-19)}, New<knell_mbhb>()),
    CALL_AS("/series", knell_mbhb_create, Struct{taiji()}, Struct{short_series()},
            In{noise(kSpaceDataSize, 1e-22)}, New<knell_mbhb>()),
    CALL(knell_mbhb_create_fast, kMbhb, In{black_holes()}, New<knell_mbhb>()),
    FREE(knell_mbhb),
    CALL(knell_mbhb_get_info, kMbhb, Result<knell_mbhb_info>()),
    CALL(knell_mbhb_evaluate, kMbhb, In{black_holes()}, Out{1}, kPool),
    CALL(knell_mbhb_get_snr, kMbhb, In{black_holes()}, Out{1}, kPool),
    CALL(knell_mbhb_create_sampler, kMbhb, In{black_hole_priors()}, Struct{few_particles()}, kPool,
         kNewSampler),
    CALL(knell_mbhb_get_weights, UseSampler{Fit::kBlackHoles}, Text(), Result<uint64_t>()),
    CALL(knell_mbhb_get_diagnostics, UseSampler{Fit::kBlackHoles},
         Result<knell_mbhb_diagnostics>()),

    CALL(knell_galaxy_draw, kSeed, 0, Out{size_t{2} * KNELL_GALAXY_DIMENSION}, kPool),
    CALL(knell_galaxy_get_snr, Struct{taiji()}, 1.0, In{galactic_binary()}, Out{1}),
    INIT(knell_foreground_options),
    CALL(knell_foreground_create, Struct{taiji()}, Struct{short_foreground()},
         New<knell_foreground>()),
    FREE(knell_foreground),
    CALL(knell_foreground_add_binaries, kForeground, In{galactic_binary()}, kPool),
    CALL(knell_foreground_add_population, kForeground, kSeed, 3, kPool),
    CALL(knell_foreground_finish, kForeground, kPool),
    CALL(knell_foreground_get_info, finished_foreground(host), Result<knell_foreground_info>()),
    CALL(knell_foreground_inject, finished_foreground(host), Struct{taiji()},
         Struct{short_spectrum()}, Out{kSpaceDataSize}),
    CALL_AS("/series", knell_foreground_inject, finished_foreground(host), Struct{taiji()},
            Struct{short_series()}, Out{kSpaceDataSize}),

    INIT(knell_training_options),
    CALL(knell_trainer_create, In{noise(kPairCount, 1)}, In{noise(kPairCount, 2)},
         int64_t{kPairCount}, Struct{tiny_training()}, kPool, New<knell_trainer>()),
    CALL(knell_mbhb_create_trainer, Struct{taiji()}, Struct{short_spectrum()},
         In{faint_black_holes()}, Struct{tiny_training()}, kPool, New<knell_trainer>()),
    FREE(knell_trainer),
    CALL(knell_trainer_step, kTrainer),
    CALL(knell_trainer_get_progress, kTrainer, Result<knell_training_progress>()),
    CALL(knell_trainer_save, kTrainer,
         room_to_save(knell_trainer_save, host.handle<knell_trainer>()), Count()),
    CALL(knell_trainer_load, kTrainer, bytes(trainer_checkpoint())),
    CALL(knell_trainer_create_flow, kTrainer, New<knell_flow>()),
    FREE(knell_flow),
    CALL(knell_flow_save, kFlow, room_to_save(knell_flow_save, host.handle<knell_flow>()), Count()),
    CALL(knell_flow_load, bytes(tiny_weights()), New<knell_flow>()),
    CALL(knell_flow_set_name, kFlow, "mine"),
    CALL(knell_flow_get_shape, kFlow, Count(), Count()),
    CALL(knell_flow_draw, kFlow, In{Doubles{0.5}}, kSeed, Out{2}, kPool),
    CALL(knell_flow_evaluate, kFlow, In{Doubles{0.5}}, In{Doubles{0.2}}, Out{1}, kPool),

    CALL(knell_table_get, Use<knell_table>(), Result<const double*>(), Count(), Count()),
    FREE(knell_table),
    CALL(knell_foreground_add_file, kForeground, "catalogue.txt", kPool),
    CALL(knell_case_read, "postmerger.toml", New<knell_case>()),
    FREE(knell_case),
    CALL(knell_case_get_advisories, kCase, Text()),
    CALL(knell_case_get_column_names, kCase, Text()),
    CALL(knell_case_read_points, kCase, "points.txt", New<knell_table>()),
    CALL(knell_case_evaluate, kCase, In{remnant()}, Out{1}, kPool),
    CALL(knell_case_read_signal, kCase, "signal.txt", New<knell_table>()),
    CALL(knell_case_get_sampler_options, kCase, Struct{few_particles()}),
    CALL(knell_case_create_sampler, kCase, Struct{few_particles()}, kPool, kNewSampler),
    CALL(knell_checkpoint_write, kHostRun, OutPath{"out/saved"}),
    CALL(knell_checkpoint_read, kHostRun, written(knell_checkpoint_write, host.sampler(kHostRun)),
         Count()),
    CALL(knell_case_create_trainer, faint_case(host), Struct{tiny_training()}, kPool,
         New<knell_trainer>()),
    CALL(knell_trainer_write, kTrainer, OutPath{"out/saved"}),
    CALL(knell_trainer_read, kTrainer, written(knell_trainer_write, host.handle<knell_trainer>()),
         Count()),
    CALL(knell_flow_read, "flow.safetensors", New<knell_flow>()),
    CALL(knell_flow_check_path, OutPath{"out/flow.safetensors"}),
    CALL(knell_flow_write, kFlow, OutPath{"out/flow.safetensors"}),
    CALL(knell_result_check_path, OutPath{"out/result.json"}),
    CALL(knell_result_create, kCase, kFinishedFit, 1.0, kPool, New<knell_result>()),
    FREE(knell_result),
    CALL(knell_result_compare, kResult, Use<knell_table>(), Number()),
    CALL(knell_result_describe, kResult, Text()),
    CALL(knell_result_write, kResult, OutPath{"out/result.json"}, kPool),
    INIT(knell_simulation_options),
    CALL(knell_simulation_write, Struct{small_simulation()}, Struct{neutron_stars()},
         OutPath{"out/event"}, OutText{64}),
    INIT(knell_mbhb_simulation_options),
    CALL(knell_mbhb_simulation_write, Struct{small_merger()}, Struct{taiji()},
         Struct{short_series()}, OutPath{"out/event"}, OutText{64}),
    CALL_AS("/foreground", knell_mbhb_simulation_write, Struct{merger_in_galaxy()}, Struct{taiji()},
            Struct{short_series()}, OutPath{"out/event"}, OutText{64}),
    CALL(knell_study_read, "study.toml", ".", New<knell_study>()),
    FREE(knell_study),
    CALL(knell_study_get_info, kStudy, Count(), Result<uint64_t>()),
    CALL(knell_study_run_fit, kStudy, 0, OutText{KNELL_RECORD_SIZE}),
    CALL(knell_journal_open, kStudy, OutPath{"out/campaign"}, 0, 2, New<knell_journal>()),
    FREE(knell_journal),
    CALL(knell_journal_take, kJournal, Count()),
    CALL(knell_journal_add, kJournal, study_record().c_str()),
    CALL(knell_journal_get_progress, kJournal, Count(), Count()),
    CALL(knell_study_collect, study_with_journal(host), OutPath{"out/own"}, 1, Count(), Count(),
         OutText{64}),
};

}  // namespace

Span<const ApiCall> api_calls() { return kCalls; }

}  // namespace knell::fuzz
