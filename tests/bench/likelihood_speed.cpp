// likelihood_speed CASE POINTS [SPECTRUM REFERENCE_TIME]: times a case's likelihood through the C
// API on one thread, at the points of a table, in batches and one by one. Given a black-hole case's
// spectrum and reference time too, it also times the fast likelihood, anchored at the first points.
// It takes Google Benchmark's options.

#include <benchmark/benchmark.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <vector>

#include "bindings/cli/library.hpp"
#include "capi/io/tdi_spectrum_file.hpp"

namespace knell::cli {
namespace {

constexpr int64_t kBatchSize = 1024;

/// Takes the points and their length, and the results and their count.
using Likelihood = std::function<void(const double*, int64_t, double*, int64_t)>;

/// The table's first rows, repeated if they do not fill a batch.
std::vector<double> read_batch(const knell_case* analysis, const char* path) {
  const auto table = make(knell_table_free, knell_case_read_points, analysis, path);
  const double* values = nullptr;
  int64_t count = 0;
  int64_t dimension = 0;
  call(knell_table_get, table.get(), &values, &count, &dimension);
  std::vector<double> batch(kBatchSize * dimension);
  for (size_t i = 0; i < batch.size(); ++i) batch[i] = values[i % (count * dimension)];
  return batch;
}

std::vector<double> evaluate(const Likelihood& likelihood, const std::vector<double>& batch,
                             int64_t points_per_call) {
  const int64_t dimension = std::ssize(batch) / kBatchSize;
  std::vector<double> values(kBatchSize);
  for (int64_t first = 0; first < kBatchSize; first += points_per_call) {
    likelihood(&batch[first * dimension], points_per_call * dimension, &values[first],
               points_per_call);
  }
  return values;
}

/// Adds a row for batches and one for single points. Each reports the counters too.
void add_rows(const std::string& prefix, const Likelihood& likelihood,
              const std::vector<double>& batch, const benchmark::UserCounters& counters) {
  const auto time_calls = [=](benchmark::State& state, int64_t points_per_call) {
    while (state.KeepRunningBatch(kBatchSize)) evaluate(likelihood, batch, points_per_call);
    state.counters = counters;
    state.SetItemsProcessed(state.iterations());
  };
  benchmark::RegisterBenchmark((prefix + "batch").c_str(), time_calls, kBatchSize);
  benchmark::RegisterBenchmark((prefix + "single").c_str(), time_calls, 1);
}

/// A case does not hand out its likelihood, so this one is made anew, with the default observatory
/// and segment. For a case that has others, the reported error is huge.
Owned<knell_mbhb> make_full_likelihood(const char* spectrum_path, double reference_time_s) {
  const auto spectrum = io::read_tdi_spectrum_file(spectrum_path);
  if (!spectrum.ok()) throw Failure(kExitBadInput, std::string(spectrum.status().message()));
  std::vector<double> data;
  for (const auto* channel : {&spectrum->a_per_hz, &spectrum->e_per_hz}) {
    for (const Complex& value : *channel) data.insert(data.end(), {value.real(), value.imag()});
  }
  knell_observatory observatory;
  call(knell_observatory_init, &observatory, sizeof(observatory));
  observatory.reference_time_s = reference_time_s;
  knell_tdi_layout layout;
  call(knell_tdi_layout_init, &layout, sizeof(layout));
  layout.first_bin = static_cast<int64_t>(spectrum->first_bin);
  layout.duration_s = spectrum->duration_s;
  return make(knell_mbhb_free, knell_mbhb_create, &observatory, &layout, data.data(),
              std::ssize(data));
}

void add_fast_rows(const knell_mbhb* full, const std::vector<double>& batch,
                   const std::vector<double>& exact) {
  const std::shared_ptr<knell_mbhb> fast =
      make(knell_mbhb_free, knell_mbhb_create_fast, full, batch.data(), std::ssize(batch));
  const Likelihood likelihood = [fast](auto... arrays) {
    call(knell_mbhb_evaluate, fast.get(), arrays..., nullptr);
  };
  const std::vector<double> values = evaluate(likelihood, batch, kBatchSize);
  double error = 0;
  for (size_t i = 0; i < exact.size(); ++i) error = std::max(error, std::abs(values[i] - exact[i]));
  knell_mbhb_info info;
  call(knell_mbhb_get_info, fast.get(), &info);
  add_rows("fast_", likelihood, batch,
           {{"nodes", static_cast<double>(info.node_count)}, {"error", error}});
}

void run(Span<char*> arguments) {
  const auto analysis = read_case(arguments[0]);
  const std::vector<double> batch = read_batch(analysis.get(), arguments[1]);
  const Likelihood likelihood = [&](auto... arrays) {
    call(knell_case_evaluate, analysis.get(), arrays..., nullptr);
  };
  add_rows("", likelihood, batch, {});
  if (arguments.size() > 2) {
    const auto full = make_full_likelihood(arguments[2], std::strtod(arguments[3], nullptr));
    add_fast_rows(full.get(), batch, evaluate(likelihood, batch, kBatchSize));
  }
  benchmark::RunSpecifiedBenchmarks();
}

}  // namespace
}  // namespace knell::cli

int main(int count, char** arguments) {
  benchmark::Initialize(&count, arguments);
  if (count != 3 && count != 5) {
    std::fputs("usage: likelihood_speed CASE POINTS [SPECTRUM REFERENCE_TIME]\n", stderr);
    return knell::cli::kExitBadInput;
  }
  try {
    knell::cli::run({arguments + 1, static_cast<size_t>(count - 1)});
  } catch (const knell::cli::Failure& failure) {
    std::fprintf(stderr, "likelihood_speed: %s\n", failure.what());
    return failure.exit_status;
  }
}
