// Training a flow, and the examples that a caller brings.

#include "capi/api/trainer.hpp"

#include <numeric>

#include "capi/api/pool.hpp"
#include "capi/checkpoint.hpp"
#include "capi/flow_format.hpp"

using namespace knell;
using namespace knell::capi;
using flow::MatchingShape;
using flow::MatchingTrainer;

namespace {

static_assert(KNELL_PATH_LINEAR == static_cast<int>(flow::Path::kLinear));

constexpr knell_training_options kDefaultOptions = {
    sizeof(knell_training_options), 1, KNELL_PATH_TRIG, 0, 0, kNotGiven, 0, 0, 0, 0};

constexpr int64_t kLeastPairs = 200;
constexpr int64_t kMaxRounds = 100'000'000;
/// Of a training's weights and gradients. Its weights then fit in a file that can be read.
constexpr size_t kMaxTrainingMiB = 4096;
/// One pair in this many is held out for validation, up to a number that is plenty.
constexpr size_t kPairsPerHeldOut = 10;
constexpr size_t kMaxHeldOut = 4096;
/// Their squares must be finite.
constexpr double kLargestValue = 1e150;

/// The caller's pairs, shuffled so that those held out are a fair sample whatever their order.
class Pairs final : public ExampleSource {
 public:
  Pairs(Rows<const double> parameters, Rows<const double> data, std::uint64_t seed)
      : cells_(parameters.flat().size() + data.flat().size()),
        examples_(cells_.data(), data.count(), parameters.width() + data.width()),
        held_out_(std::min(kMaxHeldOut, data.count() / kPairsPerHeldOut)) {
    std::vector<size_t> order(data.count());
    std::iota(order.begin(), order.end(), 0);
    Random random({seed}, Purpose::kTrainingSet);
    for (size_t i = 0; i < order.size(); ++i) {
      std::swap(order[i], order[i + random.below(order.size() - i)]);
      copy(parameters[order[i]], examples_[i]);
      copy(data[order[i]], examples_[i].subspan(parameters.width()));
    }
  }

  [[nodiscard]] Rows<const double> validation() const override {
    return examples_.slice(0, held_out_);
  }
  Rows<const double> for_round(size_t /*round*/, Executor& /*executor*/) override {
    return examples_.slice(held_out_, examples_.count());
  }
  [[nodiscard]] Digest digest() const override { return {hash<double>(cells_)}; }

 private:
  std::vector<double> cells_;
  Rows<double> examples_;
  size_t held_out_;
};

Rows<const double> table_of(const double* cells, int64_t length, int64_t count, size_t max_width,
                            std::string_view name) {
  const size_t width = array(cells, length, name).size() / static_cast<size_t>(count);
  require(width > 0 && width <= max_width, "the length of ", name, " is ", length, "; expected ",
          count, " rows of 1 to ", max_width, " values");
  const Rows<const double> table = rows(cells, length, count, width, name);
  for (size_t i = 0; i < table.flat().size(); ++i) {
    require(std::abs(cells[i]) < kLargestValue, "row ", i / width + 1, " of ", name, " has ",
            cells[i], "; expected a number smaller than ", kLargestValue);
  }
  return table;
}

void require_variation(Rows<const double> parameters) {
  for (size_t k = 0; k < parameters.width(); ++k) {
    size_t i = 1;
    while (i < parameters.count() && parameters[i][k] == parameters[0][k]) ++i;
    require(i < parameters.count(), "parameter ", k + 1,
            " is the same in every pair, so it has no density; leave it out");
  }
}

void require_room(const TrainingPlan& plan) {
  const size_t size = Arena::measure(
      [&](Arena& empty) { return MatchingTrainer(empty, plan.shape, plan.settings, 0); });
  const size_t size_mib = size >> 20;
  require(size_mib <= kMaxTrainingMiB, "training ", plan.shape.weight_count(),
          " weights in batches of ", plan.settings.batch_size, " would take ", size_mib,
          " MiB; expected at most ", kMaxTrainingMiB, ", so narrow the networks or the batch");
}

Fingerprint fingerprint_of(const knell_trainer& trainer) {
  const auto& [shape, settings] = trainer.plan;
  const std::uint64_t counts = hash<std::uint64_t>(
      {shape.parameter_count, shape.data_count, shape.embedding_width, shape.embedding_blocks,
       shape.width, shape.blocks, static_cast<std::uint64_t>(shape.path), settings.seed,
       settings.rounds, settings.batch_size});
  return {.settings = hash<double>({settings.learning_rate}, counts),
          .data = trainer.source->digest(),
          .sizes = {{{"embedding_width", static_cast<double>(shape.embedding_width)},
                     {"embedding_blocks", static_cast<double>(shape.embedding_blocks)},
                     {"width", static_cast<double>(shape.width)},
                     {"blocks", static_cast<double>(shape.blocks)},
                     {"rounds", static_cast<double>(settings.rounds)},
                     {"batch_size", static_cast<double>(settings.batch_size)},
                     {"learning_rate", settings.learning_rate}}}};
}

Flow flow_of(const knell_trainer& trainer) {
  const MatchingTrainer::Progress& progress = trainer.core.progress();
  if (progress.rounds == 0) throw Failure(KNELL_WRONG_STATE, "the trainer has taken no step");
  if (!std::isfinite(progress.best_validation_loss)) {
    throw Failure(KNELL_NOT_CONVERGED, "the loss is not finite; lower learning_rate");
  }
  const flow::MatchingModel model = trainer.core.best_model();
  const MatchingTrainer::Settings& settings = trainer.plan.settings;
  return {model.shape,
          {model.centres.begin(), model.centres.end()},
          {model.spreads.begin(), model.spreads.end()},
          {model.weights.begin(), model.weights.end()},
          concat("seed ", settings.seed, ", ", progress.rounds, " of ", settings.rounds,
                 " rounds, batch size ", settings.batch_size, ", learning rate ",
                 settings.learning_rate, ", validation loss ", progress.best_validation_loss),
          trainer.source->black_holes()};
}

}  // namespace

TrainingPlan knell::capi::plan_from_c(const knell_training_options* options,
                                      TrainingPlan defaults) {
  const auto& stated = options != nullptr ? sized(options, "options") : kDefaultOptions;
  const auto replace = [](size_t& count, int64_t value, size_t most, std::string_view name) {
    require_within(value, 0, static_cast<int64_t>(most), name);
    if (value != 0) count = static_cast<size_t>(value);
  };
  auto& [shape, settings] = defaults;
  require_within(stated.path, KNELL_PATH_TRIG, KNELL_PATH_LINEAR, "path");
  shape.path = static_cast<flow::Path>(stated.path);
  replace(shape.embedding_width, stated.embedding_width, MatchingShape::kMaxWidth,
          "embedding_width");
  replace(shape.embedding_blocks, stated.embedding_blocks, MatchingShape::kMaxBlocks,
          "embedding_blocks");
  replace(shape.width, stated.width, MatchingShape::kMaxWidth, "width");
  replace(shape.blocks, stated.blocks, MatchingShape::kMaxBlocks, "blocks");
  settings.seed = stated.seed;
  replace(settings.rounds, stated.rounds, kMaxRounds, "rounds");
  replace(settings.batch_size, stated.batch_size, MatchingTrainer::kMaxBatchSize, "batch_size");
  require(settings.batch_size % MatchingTrainer::kShardSize == 0, "batch_size is ",
          settings.batch_size, "; expected a multiple of ", MatchingTrainer::kShardSize);
  if (given(stated.learning_rate)) settings.learning_rate = stated.learning_rate;
  require(settings.validate().ok(), "learning_rate is ", settings.learning_rate,
          "; expected above 0 and at most 1");
  require_room(defaults);
  return defaults;
}

knell_trainer::knell_trainer(const TrainingPlan& made_from, std::unique_ptr<ExampleSource> examples,
                             std::shared_ptr<Executor> threads)
    : plan(made_from),
      source(std::move(examples)),
      executor(std::move(threads)),
      block(Arena::measure([&](Arena& empty) {
        return MatchingTrainer(empty, plan.shape, plan.settings, executor->worker_count());
      })),
      arena(block.arena()),
      core(arena, plan.shape, plan.settings, executor->worker_count()) {
  core.initialise(source->for_round(0, *executor));
}

knell_status knell_training_options_init(knell_training_options* options, int64_t size,
                                         knell_error* error) {
  return initialise(options, size, kDefaultOptions, error);
}

knell_status knell_trainer_create(const double* parameters, int64_t parameters_length,
                                  const double* data, int64_t data_length, int64_t count,
                                  const knell_training_options* options, const knell_pool* pool,
                                  knell_trainer** trainer, knell_error* error) {
  return create(trainer, error, [&] {
    require(count >= kLeastPairs, "there are ", count, " pairs; expected at least ", kLeastPairs);
    const auto causes =
        table_of(parameters, parameters_length, count, MatchingShape::kMaxParameters, "parameters");
    const auto effects = table_of(data, data_length, count, MatchingShape::kMaxData, "data");
    require_variation(causes);
    const TrainingPlan plan =
        plan_from_c(options, {{causes.width(), effects.width(), 64, 2, 64, 3},
                              {.rounds = 400, .batch_size = 256, .learning_rate = 3e-3}});
    return std::make_unique<knell_trainer>(
        plan, std::make_unique<Pairs>(causes, effects, plan.settings.seed), executor_of(pool));
  });
}

void knell_trainer_free(knell_trainer* trainer) { delete trainer; }

knell_status knell_trainer_step(knell_trainer* trainer, knell_error* error) {
  return guard(error, [&] {
    MatchingTrainer& core = deref(trainer, "trainer").core;
    if (core.is_finished()) throw Failure(KNELL_WRONG_STATE, "the trainer has finished");
    ExampleSource& source = *trainer->source;
    Executor& executor = *trainer->executor;
    core.train_round(source.for_round(core.progress().rounds, executor), source.validation(),
                     executor);
  });
}

knell_status knell_trainer_get_progress(const knell_trainer* trainer,
                                        knell_training_progress* progress, knell_error* error) {
  return guard(error, [&] {
    const MatchingTrainer::Progress& done = deref(trainer, "trainer").core.progress();
    const MatchingTrainer::Settings& settings = trainer->plan.settings;
    const size_t examples = done.rounds * MatchingTrainer::kStepsPerRound * settings.batch_size;
    deref(progress, "progress") = {static_cast<int64_t>(done.rounds),
                                   static_cast<int64_t>(settings.rounds),
                                   static_cast<int64_t>(examples),
                                   done.training_loss,
                                   done.validation_loss,
                                   done.best_validation_loss};
  });
}

knell_status knell_trainer_create_flow(const knell_trainer* trainer, knell_flow** flow,
                                       knell_error* error) {
  return create(flow, error, [&] {
    auto made = std::make_unique<knell_flow>();
    Flow trained = flow_of(deref(trainer, "trainer"));
    const std::string file = encode_flow(trained);
    trained.file_hash = hash_bytes(file.data(), file.size());
    made->flow = std::make_shared<const Flow>(std::move(trained));
    return made;
  });
}

knell_status knell_trainer_save(const knell_trainer* trainer, void* buffer, int64_t capacity,
                                int64_t* length, knell_error* error) {
  return guard(error, [&] {
    MatchingTrainer& core = deref(trainer, "trainer").core;
    const auto state = [&](StateVisitor visitor) { core.visit_state(visitor); };
    if (const auto room = room_for(checkpoint_size(state), buffer, capacity, length)) {
      save_checkpoint(state, fingerprint_of(*trainer), *room);
    }
  });
}

knell_status knell_trainer_load(knell_trainer* trainer, const void* buffer, int64_t length,
                                knell_error* error) {
  return guard(error, [&] {
    MatchingTrainer& core = deref(trainer, "trainer").core;
    load_checkpoint(
        [&](StateVisitor visitor) { core.visit_state(visitor); }, fingerprint_of(*trainer),
        array(static_cast<const std::byte*>(buffer), length, "buffer"),
        [&] { require_sound_state(core.progress().rounds <= trainer->plan.settings.rounds); });
  });
}
