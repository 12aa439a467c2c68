// The core takes no memory but what its caller hands it.

#include <gtest/gtest.h>

#include <memory>

#include "lib/detector/network.hpp"
#include "lib/postmerger/injection.hpp"
#include "lib/postmerger/reconstruction.hpp"
#include "tests/support/allocation_counter.hpp"
#include "tests/support/fit_run.hpp"
#include "tests/support/mbhb_event.hpp"
#include "tests/support/postmerger_event.hpp"

namespace knell {
namespace {

using testing::allocations_in;

const std::vector<double> kSource = {-20.3, -2.5, 2600, 0, 1};

TEST(Allocation, IsCounted) {
  std::unique_ptr<std::string> kept;
  EXPECT_EQ(allocations_in([&] { kept = std::make_unique<std::string>(100, 'x'); }), 2U);
}

TEST(Allocation, NoneInAWholePostmergerFit) {
  const testing::PostmergerEvent event(256, kSource, 1);
  const std::vector<Prior> priors =
      testing::oscillator_priors(std::vector<Prior>(4, Prior::uniform(1000, 5000)));
  SerialExecutor executor;
  testing::PostmergerRun fit(event.likelihood(), priors,
                             {.particles = 128, .effective_draws = 200, .use_flow = true},
                             executor);
  bool succeeded = false;
  EXPECT_EQ(allocations_in([&] { succeeded = fit.run(); }), 0U);
  EXPECT_TRUE(succeeded);
  EXPECT_GT(fit.summary().draw_count, 0U);
}

TEST(Allocation, NoneInAWholeBlackHoleFit) {
  for (const bool is_windowed : {false, true}) {
    const testing::MbhbEvent event(testing::kTable4,
                                   {.duration_s = 10800, .is_windowed = is_windowed});
    SerialExecutor executor;
    testing::MbhbRun fit(event.likelihood(), testing::paper_priors(),
                         {.particles = 128, .effective_draws = 200, .use_flow = false}, executor);
    bool succeeded = false;
    EXPECT_EQ(allocations_in([&] { succeeded = fit.run(); }), 0U);
    EXPECT_TRUE(succeeded);
    EXPECT_GT(fit.summary().draw_count, 0U);
  }
}

// Eigen turns to the heap for large matrices, so the largest dimension is the one to check.
TEST(Allocation, NoneInTheSamplerAtItsLargestDimension) {
  const std::vector<Prior> priors(sampler::kMaxDimension, Prior::normal(0, 1));
  const sampler::Settings settings = {.particles = 512, .max_likelihood_calls = 4000};
  testing::Workspace workspace(sampler::Sampler::workspace_size(priors, settings, 1));
  std::vector<double> values(settings.particles);
  SerialExecutor executor;
  size_t steps = 0;
  const auto run = [&] {
    auto sampler = sampler::Sampler::create(priors, settings, 1, workspace.arena());
    do {
      const Rows<const double> points = sampler->ask();
      for (size_t i = 0; i < points.count(); ++i)
        values[i] = -9 * math::square(points[i][0] - points[i][1]);
      ++steps;
    } while (sampler->tell(values, executor)->phase != sampler::Phase::kFinished);
  };
  EXPECT_EQ(allocations_in(run), 0U);
  EXPECT_GT(steps, 4U);
}

// The shell's transforms make a plan on their first use, which the first pass gets out of the way.
TEST(Allocation, NoneInSetUpInjectionOrReconstruction) {
  const testing::PostmergerEvent event(300, kSource, 1);
  const detector::Band& band = event.band();
  const std::vector<double> frequencies_hz = {1, 8192};
  const std::vector<double> psd = {1e-46, 1e-46};
  const postmerger::Instrument instrument = {{frequencies_hz, psd}, {0.5, 0.5, 0}};
  const postmerger::Injection injection = {band, {&instrument, 1}, 1, 10, 1};
  testing::Workspace workspace(size_t{1} << 24);
  KissFourier fourier;
  SerialExecutor executor;
  bool succeeded = false;
  const auto run = [&] {
    Arena arena = workspace.arena();
    const Span<Complex> waveform = arena.take<Complex>(band.sample_count / 2);
    const Rows<double> strain = arena.take_rows<double>(1, band.sample_count);
    const postmerger::Reconstruction bands = {arena.take_rows<Complex>(3, waveform.size()),
                                              arena.take_rows<double>(3, band.bin_count())};
    succeeded =
        postmerger::Likelihood::create(band, event.observations(), fourier, arena).ok() &&
        postmerger::waveform(kSource, band.sample_rate_hz, waveform).ok() &&
        postmerger::inject(injection, waveform, fourier, arena, strain).ok() &&
        postmerger::reconstruct(band, {kSource.data(), 1, 5}, fourier, executor, arena, bands)
            .ok() &&
        detector::fitting_factor(band, event.observations(), waveform, bands.strain[1], fourier,
                                 arena)
            .ok();
  };
  run();
  EXPECT_EQ(allocations_in(run), 0U);
  EXPECT_TRUE(succeeded);
}

}  // namespace
}  // namespace knell
