#include "lib/postmerger/survey.hpp"

#include <gtest/gtest.h>

#include "tests/support/postmerger_event.hpp"

namespace knell::postmerger {
namespace {

// The particles all have one oscillator on the peak and the other hidden, as tempering leaves them.
// The source is so loud that the priors do not pull the maximum along its ridge.
TEST(Survey, FindsTwoOscillatorsThatShareAPeak) {
  const std::vector<double> source = {-18.2, -2.7, 3100, 4.3, 1.9, -18.2, -2.8, 3170, -1.4, -1.5};
  const testing::PostmergerEvent event(512, source, 0);
  std::vector<Prior> priors =
      testing::oscillator_priors({Prior::uniform(2900, 3400), Prior::uniform(1000, 5000)});
  CollapsedModel model = {event.likelihood().weights(), priors, {}};
  for (size_t j = 0; j < 2; ++j) {
    priors[j * kFieldCount + kLog10Amplitude] = Prior::uniform(-23, -17);
    model.amplitude_priors[j] = {{&priors[j * kFieldCount], kFieldCount},
                                 model.weights.strain_unit};
  }
  const std::vector<double> particle = {-0.2, 0.3, 0, 0.8, 0, 0, 0, -1};

  const auto make = [&](Arena& arena) {
    return Survey(arena, model.weights, priors.size(), 512, 1);
  };
  testing::Workspace workspace(Arena::measure(make));
  Survey survey = make(workspace.arena());
  SerialExecutor executor;
  const Span<const sampler::Mode> modes =
      survey.run(model, {particle.data(), 1, 8}, {1, 0}, executor);

  ASSERT_FALSE(modes.empty());
  const Rows<const double> best(modes[0].mean().data(), 1, 8);
  std::array<OscillatorLanes, 2> found = {model.unit_oscillator(best, 0),
                                          model.unit_oscillator(best, 1)};
  if (found[0][kFrequency][0] > found[1][kFrequency][0]) std::swap(found[0], found[1]);
  for (size_t j = 0; j < 2; ++j) {
    EXPECT_NEAR(found[j][kLog10DampingTime][0], source[j * kFieldCount + kLog10DampingTime], 0.03);
    EXPECT_NEAR(found[j][kFrequency][0], source[j * kFieldCount + kFrequency], 15);
    EXPECT_NEAR(found[j][kDrift][0], source[j * kFieldCount + kDrift], 0.7);
  }
}

}  // namespace
}  // namespace knell::postmerger
