// Flow matching on a caller's own pairs.

#include <cmath>

#include "lib/math/elementary.hpp"
#include "lib/math/random.hpp"
#include "lib/math/statistics.hpp"
#include "tests/capi/support.hpp"
#include "tests/support/allocation_counter.hpp"

namespace knell::testing {
namespace {

using Values = std::vector<double>;
using Trainer = std::shared_ptr<knell_trainer>;
using Flow = std::shared_ptr<knell_flow>;

/// Two parameters and two data in each.
struct Pairs {
  Values parameters, data;
};

/// theta ~ N(0, 1) twice, and x = 1000 + (theta_1 + theta_2, theta_2) + N(0, 0.5^2).
Pairs linear_gaussian(size_t count) {
  Random random({1}, Purpose::kTest);
  Pairs pairs;
  for (size_t i = 0; i < count; ++i) {
    const double a = random.normal();
    const double b = random.normal();
    pairs.parameters.insert(pairs.parameters.end(), {a, b});
    pairs.data.insert(pairs.data.end(),
                      {1000 + a + b + random.normal() / 2, 1000 + b + random.normal() / 2});
  }
  return pairs;
}

/// Greenberg, Nonnenmacher and Macke 2019: x is a point on a half ring, moved by |theta_1 +
/// theta_2| along one axis and theta_2 - theta_1 along the other.
Pairs two_moons(size_t count) {
  Random random({2}, Purpose::kTest);
  Pairs pairs;
  for (size_t i = 0; i < count; ++i) {
    const double a = 2 * random.uniform() - 1;
    const double b = 2 * random.uniform() - 1;
    const double radius = 0.1 + 0.01 * random.normal();
    const Complex ring = radius * math::phasor((random.uniform() - 0.5) / 2);
    pairs.parameters.insert(pairs.parameters.end(), {a, b});
    pairs.data.insert(pairs.data.end(), {ring.real() + 0.25 - std::abs(a + b) / std::numbers::sqrt2,
                                         ring.imag() + (b - a) / std::numbers::sqrt2});
  }
  return pairs;
}

knell_training_options rounds(int64_t count, int64_t path = KNELL_PATH_TRIG) {
  knell_training_options options = defaults(knell_training_options_init);
  options.rounds = count;
  options.path = path;
  return options;
}

Trainer make_trainer(const Pairs& pairs, const knell_training_options& options,
                     const knell_pool* pool = nullptr) {
  return make(knell_trainer_free, knell_trainer_create, pairs.parameters.data(),
              pairs.parameters.size(), pairs.data.data(), pairs.data.size(), pairs.data.size() / 2,
              &options, pool);
}

Flow finish(const Trainer& trainer) {
  auto progress = get<knell_training_progress>(knell_trainer_get_progress, trainer.get());
  for (; progress.rounds_done < progress.rounds; ++progress.rounds_done)
    call(knell_trainer_step, trainer.get());
  return make(knell_flow_free, knell_trainer_create_flow, trainer.get());
}

template <class Save, class Handle>
std::string bytes_of(Save saver, const Handle& handle) {
  std::string bytes(get<int64_t>(saver, handle.get(), nullptr, 0), '\0');
  get<int64_t>(saver, handle.get(), bytes.data(), bytes.size());
  return bytes;
}

Values draw(const Flow& flow, const Values& data, size_t count, const knell_pool* pool = nullptr) {
  Values draws(2 * count);
  call(knell_flow_draw, flow.get(), data.data(), data.size(), 7, draws.data(), draws.size(), pool);
  return draws;
}

Values log_density(const Flow& flow, const Values& data, const Values& points) {
  Values values(points.size() / 2);
  call(knell_flow_evaluate, flow.get(), data.data(), data.size(), points.data(), points.size(),
       values.data(), values.size(), nullptr);
  return values;
}

class FlowOnPath : public ::testing::TestWithParam<int64_t> {};

// The posterior's precision is [[5, 4], [4, 9]]. With y = x - 1000, its mean is the inverse of that
// times 4 (y_1, y_1 + y_2).
TEST_P(FlowOnPath, RecoversALinearGaussianPosteriorAndItsDensity) {
  const Flow flow = finish(make_trainer(linear_gaussian(40000), rounds(30, GetParam())));
  const Values data = {1001, 999.5};
  const double mean_a = (9 * 4.0 - 4 * 2.0) / 29;
  const double mean_b = (-4 * 4.0 + 5 * 2.0) / 29;
  const Values draws = draw(flow, data, 4000);
  const Values densities = log_density(flow, data, {draws.begin(), draws.begin() + 400});
  Values a, b;
  for (size_t i = 0; i < draws.size(); i += 2) {
    a.push_back(draws[i] - mean_a);
    b.push_back(draws[i + 1] - mean_b);
  }
  EXPECT_NEAR(math::mean(a), 0, 0.05);
  EXPECT_NEAR(math::mean(b), 0, 0.05);
  EXPECT_NEAR(math::variance(a), 9.0 / 29, 0.03);
  EXPECT_NEAR(math::variance(b), 5.0 / 29, 0.02);
  EXPECT_NEAR(math::correlation(a, b), -4 / std::sqrt(45), 0.04);
  double squared_error = 0;
  for (size_t i = 0; i < densities.size(); ++i) {
    const double exponent = (5 * a[i] * a[i] + 8 * a[i] * b[i] + 9 * b[i] * b[i]) / 2;
    squared_error += math::square(densities[i] - std::log(std::sqrt(29) / math::kTwoPi) + exponent);
  }
  EXPECT_LT(std::sqrt(squared_error / 200), 0.15);
}

INSTANTIATE_TEST_SUITE_P(Paths, FlowOnPath, ::testing::Values(KNELL_PATH_TRIG, KNELL_PATH_LINEAR));

// At x = 0 the posterior has two crescents of equal weight. Each is the half ring, mapped back.
TEST(Flow, RecoversTwoMoonsWithADensityThatIntegratesToOne) {
  const Flow flow = finish(make_trainer(two_moons(50000), rounds(150)));
  const Values data = {0, 0};
  const Values draws = draw(flow, data, 4000);
  Values sides, radii, angles;
  for (size_t i = 0; i < draws.size(); i += 2) {
    const double sum = (draws[i] + draws[i + 1]) / std::numbers::sqrt2;
    const Complex ring(std::abs(sum) - 0.25, (draws[i] - draws[i + 1]) / std::numbers::sqrt2);
    sides.push_back(sum > 0 ? 1 : 0);
    radii.push_back(std::abs(ring));
    angles.push_back(std::arg(ring));
  }
  std::ranges::sort(radii);
  std::ranges::sort(angles);
  EXPECT_NEAR(math::mean(sides), 0.5, 0.04);
  EXPECT_NEAR(math::quantile_of_sorted(radii, 0.1587), 0.09, 0.004);
  EXPECT_NEAR(math::quantile_of_sorted(radii, 0.8413), 0.11, 0.004);
  for (const double level : {0.1, 0.3, 0.5, 0.7, 0.9}) {
    EXPECT_NEAR(math::quantile_of_sorted(angles, level), math::kPi * (level - 0.5), 0.12);
  }

  constexpr double kStep = 0.0125;
  Values grid;
  for (int i = -32; i <= 32; ++i) {
    for (int j = -32; j <= 32; ++j) grid.insert(grid.end(), {i * kStep, j * kStep});
  }
  double integral = 0;
  for (const double value : log_density(flow, data, grid))
    integral += std::exp(value) * kStep * kStep;
  EXPECT_NEAR(integral, 1, 0.03);
}

TEST(Flow, HasTheSameBytesOnThreadsAcrossACheckpointAndFromItsFile) {
  const Pairs pairs = linear_gaussian(1000);
  const Flow flow = finish(make_trainer(pairs, rounds(3)));
  const std::string weights = bytes_of(knell_flow_save, flow);

  const Pool pool = make_pool(3);
  const Trainer first = make_trainer(pairs, rounds(3), pool.get());
  call(knell_trainer_step, first.get());
  const std::string checkpoint = bytes_of(knell_trainer_save, first);
  const Trainer second = make_trainer(pairs, rounds(3));
  call(knell_trainer_load, second.get(), checkpoint.data(), checkpoint.size());
  EXPECT_EQ(allocations_in([&] { knell_trainer_step(second.get(), nullptr); }), 0U);
  EXPECT_TRUE(bytes_of(knell_flow_save, finish(second)) == weights);
  EXPECT_TRUE(fails(attempt(knell_trainer_step, second.get()), "finished", KNELL_WRONG_STATE));
  EXPECT_TRUE(fails(attempt(knell_trainer_load, make_trainer(pairs, rounds(4)).get(),
                            checkpoint.data(), checkpoint.size()),
                    "settings"));

  const Flow loaded = make(knell_flow_free, knell_flow_load, weights.data(), weights.size());
  EXPECT_EQ(draw(loaded, {1000, 1000}, 300, pool.get()), draw(flow, {1000, 1000}, 300));
}

TEST(Flow, RefusesDamagedWeights) {
  const std::string whole =
      bytes_of(knell_flow_save, finish(make_trainer(linear_gaussian(200), rounds(1))));
  const auto load = [](const std::string& bytes) {
    knell_flow* flow = nullptr;
    Outcome outcome = attempt(knell_flow_load, bytes.data(), bytes.size(), &flow);
    knell_flow_free(flow);
    return outcome;
  };
  const auto edited = [&](const std::string& before, const std::string& after) {
    return std::string(whole).replace(whole.find(before), before.size(), after);
  };
  EXPECT_TRUE(fails(load(""), "too short"));
  EXPECT_TRUE(fails(load("chirp_mass mass_ratio\n1 2\n"), "not a safetensors file"));
  EXPECT_TRUE(fails(load(whole.substr(0, 100)), "cut short"));
  EXPECT_TRUE(fails(load(whole.substr(0, whole.size() - 1)), "cut short"));
  EXPECT_TRUE(fails(load(edited("knell-flow", "other-flow")), "not the weights of a knell flow"));
  EXPECT_TRUE(fails(load(edited(R"(version":"1)", R"(version":"7)")), "have format 7"));
  EXPECT_TRUE(fails(load(edited(R"("width":"64)", R"("width":"65)")), "velocity.0.weight"));
  EXPECT_TRUE(fails(load(whole.substr(0, whole.size() - 4) + "\xff\xff\xff\x7f"), "not finite"));
  Random random({3}, Purpose::kTest);
  for (int trial = 0; trial < 300; ++trial) {
    std::string bytes = whole;
    bytes[random.below(2500)] = static_cast<char>(random.bits());
    EXPECT_LE(load(bytes).status, KNELL_INVALID_INPUT);
  }
}

TEST(Flow, NamesWhatIsWrongWithItsInput) {
  const auto training = [](const Pairs& pairs, const knell_training_options& options) {
    knell_trainer* trainer = nullptr;
    return attempt(knell_trainer_create, pairs.parameters.data(), pairs.parameters.size(),
                   pairs.data.data(), pairs.data.size(), pairs.parameters.size() / 2, &options,
                   nullptr, &trainer);
  };
  EXPECT_TRUE(fails(training(linear_gaussian(50), rounds(1)), "at least 200"));
  Pairs pairs = linear_gaussian(200);
  knell_training_options options = rounds(1);
  options.batch_size = 100;
  EXPECT_TRUE(fails(training(pairs, options), "multiple of 128"));
  EXPECT_TRUE(fails(training(pairs, rounds(-1)), "rounds"));

  const Flow flow = finish(make_trainer(pairs, rounds(1)));
  Values room(4);
  EXPECT_TRUE(
      fails(attempt(knell_flow_draw, flow.get(), room.data(), 3, 1, room.data(), 4, nullptr),
            "trained on 2"));
  EXPECT_TRUE(fails(
      attempt(knell_flow_draw, flow.get(), room.data(), 2, 1, room.data(), 3, nullptr), "draws"));

  for (size_t i = 1; i < pairs.parameters.size(); i += 2) pairs.parameters[i] = 3;
  EXPECT_TRUE(fails(training(pairs, rounds(1)), "parameter 2 is the same"));
  pairs.data[11] = NAN;
  EXPECT_TRUE(fails(training(pairs, rounds(1)), "row 6 of data"));
  pairs.data.pop_back();
  EXPECT_TRUE(fails(training(pairs, rounds(1)), "length of data"));
}

}  // namespace
}  // namespace knell::testing
