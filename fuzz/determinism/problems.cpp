// An input that has run out gives the least of each range, so those are the cheapest choices.

#include "fuzz/determinism/problems.hpp"

#include "fuzz/determinism/runs.hpp"
#include "lib/math/elementary.hpp"
#include "lib/mbhb/parameters.hpp"

namespace knell::fuzz {
namespace {

using namespace capi;
using namespace selftest;
using Input = FuzzedDataProvider;

std::int64_t draw_count(Input& input, std::int64_t least, std::int64_t most) {
  return input.ConsumeIntegralInRange(least, most);
}

/// One byte serves, so that a mutation is seldom wasted on low digits.
double draw_number(Input& input, double least, double most) {
  return std::lerp(least, most, input.ConsumeIntegral<std::uint8_t>() / 255.0);
}

std::uint64_t draw_seed(Input& input) { return input.ConsumeIntegral<std::uint16_t>(); }

/// `most_calls` is for each particle. Half of the fits get a quarter of that.
knell_sampler_options draw_sampler_options(Input& input, std::int64_t most_calls) {
  auto options = defaults(knell_sampler_options_init);
  options.seed = draw_seed(input);
  options.particles = draw_count(input, 64, 100);
  options.effective_draws = draw_count(input, 1, 128);
  if (!input.ConsumeBool()) most_calls /= 4;
  options.max_likelihood_calls = options.particles * draw_count(input, 1, most_calls);
  return options;
}

knell_training_options draw_training_options(Input& input, std::int64_t most_shards) {
  auto options = defaults(knell_training_options_init);
  options.seed = draw_seed(input);
  options.path = draw_count(input, KNELL_PATH_TRIG, KNELL_PATH_LINEAR);
  options.rounds = draw_count(input, 1, 2);
  options.batch_size = 128 * draw_count(input, 1, most_shards);
  options.learning_rate = draw_number(input, 1e-4, 3e-2);
  options.embedding_width = draw_count(input, 1, 20);
  options.embedding_blocks = draw_count(input, 1, 2);
  options.width = draw_count(input, 1, 36);
  options.blocks = draw_count(input, 1, 2);
  return options;
}

knell_prior draw_prior(Input& input) {
  const std::int64_t kind = draw_count(input, KNELL_PRIOR_UNIFORM, KNELL_PRIOR_COSINE);
  const double minimum = draw_number(input, 0.01, 0.4);
  const double maximum = draw_number(input, 0.6, 1.5);
  if (kind == KNELL_PRIOR_FIXED) return {kind, minimum, minimum, 0, 0};
  if (kind != KNELL_PRIOR_NORMAL) return {kind, minimum, maximum, 0, 0};
  return {kind, input.ConsumeBool() ? minimum : -math::kInfinity,
          input.ConsumeBool() ? maximum : math::kInfinity, draw_number(input, -1, 2),
          draw_number(input, 0.1, 2)};
}

/// Leaves most priors as they are, and fixes, narrows or bends the rest, about the source's value.
class PriorChanges {
 public:
  explicit PriorChanges(Input& input) {
    for (std::int64_t i = draw_count(input, 0, 2); i > 0; --i) {
      changes_.push_back(
          {input.ConsumeIntegral<std::uint8_t>(),
           input.PickValueInArray({KNELL_PRIOR_UNIFORM, KNELL_PRIOR_NORMAL, KNELL_PRIOR_FIXED}),
           draw_number(input, 0.01, 1)});
    }
  }

  void apply(Span<const double> source, Priors& priors) const {
    for (const auto& [place, kind, share] : changes_) {
      knell_prior& prior = priors[place % source.size()];
      const double value = source[place % source.size()];
      const double reach = kind == KNELL_PRIOR_FIXED ? 0 : share;
      const double minimum = std::lerp(value, std::max(prior.minimum, value - 1e6), reach);
      const double maximum = std::lerp(value, std::min(prior.maximum, value + 1e6), reach);
      prior = {kind, minimum, maximum, value, (maximum - minimum) / 3};
    }
  }

 private:
  struct Change {
    size_t place;
    std::int64_t kind;
    double share;
  };

  std::vector<Change> changes_;
};

template <class Evaluate, class Likelihood>
void add_batches(Evaluate evaluate, const Likelihood* likelihood, const Numbers& points,
                 size_t count, const Conditions& conditions, Hasher& hasher) {
  const auto pool = conditions.machine.use();
  const auto dimension = static_cast<std::int64_t>(points.size() / count);
  Numbers values(count);
  for_each_batch(count, conditions, [&](std::int64_t first, std::int64_t size) {
    call(evaluate, likelihood, &points[first * dimension], size * dimension, &values[first], size,
         pool.get());
  });
  hasher.add(values);
}

Problem host_fit(Input& input) {
  Priors priors(draw_count(input, 1, 5));
  for (knell_prior& prior : priors) prior = draw_prior(input);
  const Ridge ridge = {length_of(priors), draw_number(input, 1, 0.02), draw_number(input, 2, 0.4)};
  const auto options = draw_sampler_options(input, 60);
  return [=](const Conditions& conditions, Hasher& hasher) {
    const auto create = [&](const knell_pool* pool) {
      return make<knell_sampler>(knell_sampler_create, priors.data(), length_of(priors), &options,
                                 nullptr, 0, pool);
    };
    Ridge context = ridge;
    add_results(run_fit(create, &context, conditions, hasher).get(), priors.size(), hasher);
  };
}

Remnant::Recipe draw_remnant(Input& input) {
  Remnant::Recipe recipe = {
      .seed = draw_seed(input),
      .detector_count = draw_count(input, 1, 3),
      .sample_count = input.PickValueInArray({64, 128, 134, 200, 256, 512}),
      .window = draw_count(input, KNELL_WINDOW_TUKEY, KNELL_WINDOW_NONE),
      .gate = draw_count(input, 0, 3) == 3 ? KNELL_GATE_ON : KNELL_GATE_AUTO,
      .oscillator_count = draw_count(input, 1, 4),
      .preset = draw_count(input, KNELL_PRESET_DEFAULT, KNELL_PRESET_PAPER),
      .lambda_tilde = draw_number(input, 400, 1500),
      .snr = draw_number(input, 0, 40),
      .fits_merger_time = draw_count(input, 0, 3) == 3,
      .inspiral_draw_count = std::max<std::int64_t>(0, draw_count(input, -60, 30))};
  if (recipe.fits_merger_time) recipe.sample_count = 1024;  // It must span the detectors' delays.
  return recipe;
}

Problem remnant_likelihood(Input& input) {
  Remnant::Recipe recipe = draw_remnant(input);
  recipe.preset = KNELL_PRESET_DEFAULT;  // The paper's priors have no bounds.
  const size_t count = draw_count(input, 1, 200);
  return [=](const Conditions& conditions, Hasher& hasher) {
    const Remnant remnant(recipe);
    const Numbers points = points_near(Numbers(remnant.priors.size()), remnant.priors, 1, count);
    hasher.add(remnant.strain);
    for (const auto evaluate : {knell_postmerger_evaluate, knell_postmerger_get_spectral_peaks}) {
      add_batches(evaluate, remnant.likelihood.get(), points, count, conditions, hasher);
    }
  };
}

Problem remnant_fit(Input& input) {
  const Remnant::Recipe recipe = draw_remnant(input);
  const PriorChanges changes(input);
  auto options = draw_sampler_options(input, 400);
  if (draw_count(input, 0, 7) == 7) options.method = KNELL_METHOD_FLOW;
  const bool fits_subsets = draw_count(input, 0, 3) == 3;
  return [=](const Conditions& conditions, Hasher& hasher) {
    Remnant remnant(recipe);
    changes.apply(remnant.source, remnant.priors);
    const auto create = [&](const knell_pool* pool) {
      auto sampler = remnant.create_sampler(options, pool);
      if (fits_subsets) call(knell_postmerger_fit_subsets, sampler.get());
      return sampler;
    };
    const auto sampler = run_fit(create, nullptr, conditions, hasher);
    remnant.add_fit(sampler.get(), conditions.machine.use().get(), hasher);
  };
}

Merger::Point draw_binary(Input& input) {
  return {draw_number(input, 9.9e5, 1.1e5), draw_number(input, 1, 0.1),
          draw_number(input, -1, 1),        draw_number(input, -1, 1),
          draw_number(input, -800, 800),    draw_number(input, 0, 6),
          draw_number(input, 9e4, 1e4),     draw_number(input, 0, 3.14),
          draw_number(input, -1.5, 1.5),    draw_number(input, 0, 6),
          draw_number(input, 0, 3)};
}

Merger::Recipe draw_merger(Input& input) {
  return {.seed = draw_seed(input),
          .mission = input.PickValueInArray<const char*>({"taiji", "lisa", "tianqin"}),
          .tdi_generation = draw_count(input, 1, 2),
          .domain = draw_count(input, 0, 7) == 7 ? KNELL_DOMAIN_TIME : KNELL_DOMAIN_FREQUENCY,
          .duration_s = 60 * static_cast<double>(draw_count(input, 180, 300)),
          .step_s = input.PickValueInArray({60.0, 30.0}),
          .source = draw_binary(input)};
}

Problem merger_likelihood(Input& input) {
  const Merger::Recipe recipe = draw_merger(input);
  const size_t count = draw_count(input, 1, 100);
  const double share = math::exp10(draw_number(input, -4, 0));
  return [=](const Conditions& conditions, Hasher& hasher) {
    const Merger merger(recipe);
    const Numbers points = points_near(recipe.source, merger.priors, share, count);
    const auto fast = make<knell_mbhb>(knell_mbhb_create_fast, merger.likelihood.get(),
                                       points.data(), length_of(points));
    hasher.add(merger.data);
    for (const knell_mbhb* likelihood : {merger.likelihood.get(), fast.get()}) {
      add_batches(knell_mbhb_evaluate, likelihood, points, count, conditions, hasher);
    }
    add_batches(knell_mbhb_get_snr, fast.get(), points, count, conditions, hasher);
  };
}

void add_merger_fit(const Merger& merger, const knell_sampler_options& options,
                    const Conditions& conditions, Hasher& hasher) {
  const auto create = [&](const knell_pool* pool) { return merger.create_sampler(options, pool); };
  merger.add_fit(run_fit(create, nullptr, conditions, hasher).get(), hasher);
}

Problem merger_fit(Input& input) {
  Merger::Recipe recipe = draw_merger(input);
  recipe.source[mbhb::kDistance] *= math::exp10(draw_number(input, 3, 0));  // From noise to loud.
  const PriorChanges changes(input);
  const auto options = draw_sampler_options(input, 200);
  return [=](const Conditions& conditions, Hasher& hasher) {
    Merger merger(recipe);
    merger.priors[mbhb::kChirpMass].minimum = 0.9 * recipe.source[mbhb::kChirpMass];
    merger.priors[mbhb::kChirpMass].maximum = 1.1 * recipe.source[mbhb::kChirpMass];
    merger.priors[mbhb::kDistance].maximum = 2 * recipe.source[mbhb::kDistance];
    changes.apply(recipe.source, merger.priors);
    add_merger_fit(merger, options, conditions, hasher);
  };
}

Problem built_in_flow(Input& input) {
  const Merger::Recipe recipe = {.seed = draw_seed(input), .source = draw_binary(input)};
  auto options = draw_sampler_options(input, 20);
  options.method = input.ConsumeBool() ? KNELL_METHOD_FLOW : KNELL_METHOD_FLOW_ONLY;
  return [=](const Conditions& conditions, Hasher& hasher) {
    add_merger_fit(Merger(recipe), options, conditions, hasher);
  };
}

Problem pairs_training(Input& input) {
  const Pairs::Recipe recipe = {draw_seed(input), draw_count(input, 200, 450),
                                draw_count(input, 1, 4), draw_count(input, 1, 20)};
  const auto options = draw_training_options(input, 3);
  const std::int64_t count = draw_count(input, 1, 150);
  return [=](const Conditions& conditions, Hasher& hasher) {
    const Pairs pairs(recipe);
    const auto create = [&](const knell_pool* pool) { return pairs.create_trainer(options, pool); };
    const auto flow = add_results(run_training(create, conditions, hasher).get(), hasher);
    pairs.add_draws(flow.get(), count, conditions.machine.use().get(), hasher);
  };
}

Problem merger_training(Input& input) {
  const auto options = draw_training_options(input, 1);
  return [=](const Conditions& conditions, Hasher& hasher) {
    const Merger merger({.duration_s = 10800, .step_s = 60});
    const auto create = [&](const knell_pool* pool) {
      return merger.create_trainer(options, pool);
    };
    add_results(run_training(create, conditions, hasher).get(), hasher);
  };
}

Problem foreground(Input& input) {
  const Merger::Recipe recipe = draw_merger(input);
  const size_t count = draw_count(input, 1, 3000);
  return [=](const Conditions& conditions, Hasher& hasher) {
    const Merger merger(recipe);
    const auto pool = conditions.machine.use();
    const auto galaxy = merger.create_foreground();
    for_each_batch(count, conditions, [&](std::int64_t first, std::int64_t size) {
      Numbers binaries(size * KNELL_GALAXY_DIMENSION);
      call(knell_galaxy_draw, recipe.seed, first, binaries.data(), length_of(binaries), pool.get());
      call(knell_foreground_add_binaries, galaxy.get(), binaries.data(), length_of(binaries),
           pool.get());
    });
    merger.add_signal(galaxy.get(), pool.get(), hasher);
  };
}

}  // namespace

// The dearest kinds have the fewest places.
Problem draw_problem(FuzzedDataProvider& input) {
  return input.PickValueInArray({host_fit, host_fit, host_fit, remnant_fit, remnant_fit,
                                 remnant_fit, remnant_fit, remnant_likelihood, merger_likelihood,
                                 pairs_training, pairs_training, foreground, merger_fit, merger_fit,
                                 built_in_flow, merger_training})(input);
}

}  // namespace knell::fuzz
