// A trained network: its bytes, its draws and its density.

#include <cstring>

#include "capi/api/pool.hpp"
#include "capi/boundary.hpp"
#include "capi/flow_format.hpp"

using namespace knell;
using namespace knell::capi;
using flow::MatchingPosterior;

namespace {

/// Far more than the black holes' draws take, since users' posteriors may be far from Gaussian.
constexpr size_t kSteps = 24;

/// Calls `use(posterior, first, count)` on batches of `total` points.
template <class Use>
void for_each_batch(const Flow& flow, Span<const double> data, size_t total, const knell_pool* pool,
                    Use use) {
  require(!flow.black_holes,
          "this flow is for black holes; pass it to a fit in the sampler's options");
  require(data.size() == flow.shape.data_count, "the length of data is ", data.size(),
          "; the flow was trained on ", flow.shape.data_count);
  require_finite(data, "data");
  const auto executor = executor_of(total > MatchingPosterior::kBatch ? pool : nullptr);
  const auto take_posteriors = [&](Arena& arena) {
    return arena.take_each(executor->worker_count(),
                           [&] { return MatchingPosterior(arena, flow.shape); });
  };
  const Block block(Arena::measure(take_posteriors));
  Arena arena = block.arena();
  const Span<MatchingPosterior> posteriors = take_posteriors(arena);
  executor->run(posteriors.size(),
                [&](size_t index, size_t) { posteriors[index].condition(flow.model(), data); });
  for_each_chunk(
      *executor, total, MatchingPosterior::kBatch,
      [&](size_t first, size_t count, size_t worker) { use(posteriors[worker], first, count); });
}

}  // namespace

knell_status knell_flow_load(const void* buffer, int64_t length, knell_flow** flow,
                             knell_error* error) {
  return create(flow, error, [&] {
    const auto bytes = array(static_cast<const char*>(buffer), length, "buffer");
    auto made = std::make_unique<knell_flow>();
    made->flow = std::make_shared<const Flow>(decode_flow({bytes.data(), bytes.size()}));
    return made;
  });
}

void knell_flow_free(knell_flow* flow) { delete flow; }

knell_status knell_flow_save(const knell_flow* flow, void* buffer, int64_t capacity,
                             int64_t* length, knell_error* error) {
  return guard(error, [&] {
    const std::string bytes = encode_flow(*deref(flow, "flow").flow);
    if (const auto room = room_for(bytes.size(), buffer, capacity, length)) {
      std::memcpy(room->data(), bytes.data(), bytes.size());
    }
  });
}

knell_status knell_flow_set_name(knell_flow* flow, const char* name, knell_error* error) {
  return guard(error, [&] { deref(flow, "flow").name = text_of(name, "name"); });
}

knell_status knell_flow_get_shape(const knell_flow* flow, int64_t* parameter_count,
                                  int64_t* data_count, knell_error* error) {
  return guard(error, [&] {
    const flow::MatchingShape& shape = deref(flow, "flow").flow->shape;
    deref(parameter_count, "parameter_count") = static_cast<int64_t>(shape.parameter_count);
    deref(data_count, "data_count") = static_cast<int64_t>(shape.data_count);
  });
}

knell_status knell_flow_draw(const knell_flow* flow, const double* data, int64_t data_length,
                             uint64_t seed, double* draws, int64_t draws_length,
                             const knell_pool* pool, knell_error* error) {
  return guard(error, [&] {
    const Flow& trained = *deref(flow, "flow").flow;
    const size_t width = trained.shape.parameter_count;
    const size_t total = array(draws, draws_length, "draws").size() / width;
    const Rows<double> table = rows(draws, draws_length, total, width, "draws");
    for_each_batch(trained, array(data, data_length, "data"), total, pool,
                   [&](MatchingPosterior& posterior, size_t first, size_t count) {
                     Random random({seed}, Purpose::kProposal, first);
                     posterior.draw(random, kSteps, table.slice(first, count));
                   });
    require(std::ranges::all_of(table.flat(), [](double x) { return std::isfinite(x); }),
            "the draws are not finite: the data are far from any that the flow was trained on");
  });
}

knell_status knell_flow_evaluate(const knell_flow* flow, const double* data, int64_t data_length,
                                 const double* points, int64_t points_length, double* log_density,
                                 int64_t count, const knell_pool* pool, knell_error* error) {
  return guard(error, [&] {
    const Flow& trained = *deref(flow, "flow").flow;
    const Span<double> values = array(log_density, count, "log_density");
    const Rows<const double> table =
        rows(points, points_length, values.size(), trained.shape.parameter_count, "points");
    require_finite(table.flat(), "points");
    for_each_batch(trained, array(data, data_length, "data"), values.size(), pool,
                   [&](MatchingPosterior& posterior, size_t first, size_t size) {
                     posterior.log_density(table.slice(first, size), kSteps, values.subspan(first));
                   });
  });
}
