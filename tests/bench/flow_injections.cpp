// flow_injections NOISE COUNT FIRST_SEED [WEIGHTS]: draws black holes from the prior on random
// days, and fits each by the flow alone. NOISE is the years of the confusion noise, 0 for
// none, `any` for years drawn anew for each source, or `foreground`. With `exact` for WEIGHTS, the
// exact fit takes the flow's place.
//
// Each row of output has a source's parameters, their medians, the share of draws below each, and
// that share again without the frame transformation. A fit that fails has NaN for those three.
// flow_calibration.py reads it.

#include <cstdio>
#include <string>

#include "capi/io/calls.hpp"
#include "lib/math/random.hpp"
#include "lib/math/statistics.hpp"
#include "lib/mbhb/flow_examples.hpp"
#include "lib/mbhb/priors.hpp"

using namespace knell;
using io::call;
using mbhb::kParameterCount;

namespace {

constexpr int64_t kDraws = 500;
constexpr int64_t kFirstBin = 9;
constexpr int64_t kBinCount = 2872;
/// The range of Taiji's fit.
constexpr Prior kAnyYears = Prior::uniform(0.5, 4);

struct Study {
  Prior confusion_years = Prior::fixed(0);
  bool is_exact = false;
  knell_foreground* foreground = nullptr;
  knell_flow* flow = nullptr;
};

io::Owned<knell_mbhb> simulate(const Study& study, knell_observatory observatory,
                               const mbhb::Point& source, uint64_t seed) {
  knell_tdi_layout layout = io::defaults(knell_tdi_layout_init);
  layout.first_bin = kFirstBin;
  std::vector<double> data(4 * kBinCount);
  observatory.confusion_years =
      study.confusion_years.value_at(Random({seed}, Purpose::kTest, 1).normal());
  call(knell_mbhb_simulate, &observatory, &layout, source.data(), source.size(), &seed, data.data(),
       data.size());
  if (study.foreground != nullptr) {
    call(knell_foreground_inject, study.foreground, &observatory, &layout, data.data(),
         data.size());
    observatory.confusion_years = 1;
  }
  return io::Owned<knell_mbhb>(
      io::get<knell_mbhb*>(knell_mbhb_create, &observatory, &layout, data.data(), data.size()));
}

/// Rows of parameters, or none if the flow has no answer.
std::vector<double> fit(const Study& study, const knell_mbhb* likelihood, uint64_t seed) {
  std::array<knell_prior, kParameterCount> priors;
  call(knell_mbhb_get_priors, priors.data(), priors.size());
  knell_sampler_options options = io::defaults(knell_sampler_options_init);
  options.seed = seed;
  if (!study.is_exact) options.method = KNELL_METHOD_FLOW_ONLY;
  options.effective_draws = kDraws;
  options.flow = study.flow;
  const io::Owned<knell_sampler> sampler(io::get<knell_sampler*>(
      knell_mbhb_create_sampler, likelihood, priors.data(), priors.size(), &options, nullptr));
  if (knell_sampler_run(sampler.get(), nullptr, nullptr, nullptr, nullptr) != KNELL_OK) return {};
  const auto summary = io::get<knell_summary>(knell_sampler_get_summary, sampler.get());
  std::vector<double> table(summary.draw_count * summary.column_count), points;
  call(knell_sampler_get_draws, sampler.get(), table.data(), table.size());
  for (auto row = table.begin(); row != table.end(); row += summary.column_count) {
    points.insert(points.end(), row, row + kParameterCount);
  }
  return points;
}

/// Appends `measure(sorted draws, true value)` for each parameter.
template <class Measure>
void describe(const std::vector<double>& points, const mbhb::Point& source, std::string& row,
              Measure measure) {
  for (size_t d = 0; d < kParameterCount; ++d) {
    std::vector<double> draws;
    for (size_t i = d; i < points.size(); i += kParameterCount) draws.push_back(points[i]);
    std::ranges::sort(draws);
    row += capi::concat(draws.empty() ? capi::kNotGiven : measure(draws, source[d]), " ");
  }
}

std::string study_one(const Study& study, uint64_t seed) {
  Random random({seed}, Purpose::kTest);
  knell_observatory observatory = io::defaults(knell_observatory_init);
  observatory.reference_time_s = 86400 * (1 + 364 * random.uniform());
  mbhb::Point source;
  for (size_t d = 0; d < kParameterCount; ++d)
    source[d] = mbhb::kPaperPriors[d].value_at(random.normal());
  std::vector<double> points = fit(study, simulate(study, observatory, source, seed).get(), seed);

  // A random place within its rank makes the share uniform for any number of draws.
  const auto share_below = [&](const std::vector<double>& draws, double value) {
    const auto rank = static_cast<double>(std::ranges::lower_bound(draws, value) - draws.begin());
    return (rank + random.uniform()) / static_cast<double>(draws.size() + 1);
  };
  std::string row = capi::join(source, " ") + " ";
  describe(points, source, row,
           [](const auto& draws, double) { return math::quantile_of_sorted(draws, 0.5); });
  describe(points, source, row, share_below);
  std::vector<double> jacobians(points.size() / kParameterCount);
  call(knell_mbhb_move_reference_time, &observatory, mbhb::ExampleSimulator::kReferenceTimeS,
       points.data(), points.size(), jacobians.data(), jacobians.size());
  describe(points, source, row, share_below);
  return row;
}

knell_foreground* make_foreground(const knell_pool* pool) {
  const knell_observatory observatory = io::defaults(knell_observatory_init);
  const knell_foreground_options options = io::defaults(knell_foreground_options_init);
  auto* foreground = io::get<knell_foreground*>(knell_foreground_create, &observatory, &options);
  call(knell_foreground_add_population, foreground, 1, KNELL_GALAXY_SIZE, pool);
  call(knell_foreground_finish, foreground, pool);
  return foreground;
}

void run(const std::vector<std::string>& arguments) {
  capi::require(arguments.size() >= 3, "usage: flow_injections NOISE COUNT FIRST_SEED [WEIGHTS]");
  auto* pool = io::get<knell_pool*>(knell_pool_create, 0);
  Study study;
  if (arguments[0] == "foreground") {
    study.foreground = make_foreground(pool);
  } else if (arguments[0] == "any") {
    study.confusion_years = kAnyYears;
  } else {
    study.confusion_years = Prior::fixed(std::stod(arguments[0]));
  }
  study.is_exact = arguments.back() == "exact";
  if (arguments.size() > 3 && !study.is_exact)
    study.flow = io::get<knell_flow*>(knell_flow_read, arguments[3].c_str());
  std::vector<std::string> rows(std::stoul(arguments[1]));
  io::for_each_index(pool, rows.size(),
                     [&](size_t i) { rows[i] = study_one(study, std::stoul(arguments[2]) + i); });
  for (const std::string& row : rows) std::puts(row.c_str());
  knell_flow_free(study.flow);
  knell_foreground_free(study.foreground);
  knell_pool_free(pool);
}

}  // namespace

int main(int argc, char** argv) {
  knell_error error;
  if (capi::guard(&error, [&] { run({argv + 1, argv + argc}); }) == KNELL_OK) return 0;
  std::fprintf(stderr, "%s\n", error.message);
  return 1;
}
