#include "lib/sampler/preconditioner.hpp"

#include <array>
#include <cmath>
#include <numeric>

#include "lib/sampler/periodic_cut.hpp"

namespace knell::sampler {
namespace {

constexpr size_t kChunk = flow::SplineFlow::kBatch;

/// Even normal points get tails, so that importance weights have a finite variance. Tails cost
/// more in more dimensions, so the limit grows.
double max_degrees_of_freedom(size_t dimension) { return 10 + 3 * static_cast<double>(dimension); }

double squared_norm(Span<const double> point) {
  return std::inner_product(point.begin(), point.end(), point.begin(), 0.0);
}

double log_standard_normal(Span<const double> point) {
  return -squared_norm(point) / 2 - static_cast<double>(point.size()) * math::kLogSqrtTwoPi;
}

}  // namespace

Preconditioner::Preconditioner(Arena& arena, size_t dimension, size_t max_training_points,
                               size_t worker_count)
    : coordinates_(arena.take<Coordinate>(dimension)),
      cuts_(arena.take<double>(dimension)),
      whitening_(arena, dimension),
      flow_(dimension),
      flow_parameters_(arena.take<float>(flow_.parameter_count())),
      trainer_(arena, dimension, max_training_points, worker_count),
      former_whitening_(arena, dimension),
      blank_parameters_(arena.take<float>(flow_.parameter_count())),
      training_points_(arena.take<double>(max_training_points * dimension)),
      squared_radii_(arena.take<double>(max_training_points)),
      chunks_(
          arena.take_each(worker_count, [&] { return arena.take<double>(kChunk * dimension); })) {}

void Preconditioner::initialise(Span<const Prior> priors, std::uint64_t seed) {
  size_t dimension = 0;
  for (size_t column = 0; column < priors.size(); ++column) {
    if (priors[column].kind == Prior::Kind::kFixed) continue;
    coordinates_[dimension++] = {column, priors[column].kind == Prior::Kind::kPeriodic};
  }
  coordinates_ = coordinates_.first(dimension);
  whitening_.initialise(dimension);
  former_whitening_.initialise(dimension);
  flow_ = flow::SplineFlow(dimension);
  flow_parameters_ = flow_parameters_.first(flow_.parameter_count());
  blank_parameters_ = blank_parameters_.first(flow_.parameter_count());
  Random random({seed, 0}, Purpose::kNetworkInitialisation);
  flow_.initialise(flow_parameters_, random);
  latent_ = {static_cast<double>(dimension), max_degrees_of_freedom(dimension), 1};
}

void Preconditioner::fit(Rows<const double> points, Span<const double> weights,
                         Span<const std::uint32_t> groups, RandomKey key, Executor& executor) {
  if (coordinates_.empty()) return;
  for (size_t d = 0; d < coordinates_.size(); ++d) {
    if (!coordinates_[d].periodic) continue;
    cuts_[d] = choose_cut(points, coordinates_[d].column, weights, cuts_[d]);
  }
  const flow::TrainingSet set = {{training_points_.data(), points.count(), flow_.dimension()},
                                 weights,
                                 groups,
                                 max_degrees_of_freedom(flow_.dimension())};
  choose_start(points, set, key, executor);
  trainer_.train(flow_, flow_parameters_, set, key, executor);
  fit_latent(set, executor);
}

void Preconditioner::propose(Rows<const double> current, double step_size, RandomKey key,
                             Rows<double> proposed, Span<double> current_log_ratio,
                             Span<double> proposed_log_ratio, Executor& executor) {
  for_each_chunk(executor, current.count(), kChunk, [&](size_t first, size_t count, size_t worker) {
    const Rows<double> free(chunks_[worker].data(), count, flow_.dimension());
    gather(current.slice(first, count), free);
    to_latent(free, current_log_ratio.subspan(first, count), worker);
    for (size_t n = 0; n < count; ++n) {
      Random random(key, Purpose::kProposal, first + n);
      latent_.step(free[n], step_size, random);
      // Fixed parameters keep these draws from their prior.
      if (free.width() < proposed.width()) random.fill_normal(proposed[first + n]);
    }
    from_latent(free, proposed_log_ratio.subspan(first, count), worker);
    scatter(free, proposed.slice(first, count));
  });
}

void Preconditioner::visit_state(StateVisitor visit) {
  visit("periodic_cuts", bytes_of(cuts_));
  whitening_.visit_state(visit);
  visit("flow", bytes_of(flow_parameters_));
  visit("student_t", bytes_of(Span<StudentT>(&latent_, 1)));
}

/// Training starts from the best of three: the last flow after the last whitening, which suits a
/// target that has not changed; the last flow after a new whitening, for one that has shrunk; and
/// the new whitening alone. Leaves the whitened points in `set`.
void Preconditioner::choose_start(Rows<const double> points, const flow::TrainingSet& set,
                                  RandomKey key, Executor& executor) {
  const Rows<double> free(training_points_.data(), points.count(), flow_.dimension());
  const auto whiten_with = [&](const Whitening& whitening) {
    for_each_chunk(executor, points.count(), kChunk, [&](size_t first, size_t count, size_t) {
      gather(points.slice(first, count), free.slice(first, count));
      for (size_t n = first; n < first + count; ++n) whitening.whiten(free[n]);
    });
  };
  const auto loss_of = [&](const Whitening& whitening, Span<const float> parameters) {
    return trainer_.held_out_loss(flow_, parameters, set, executor) - whitening.log_jacobian();
  };
  former_whitening_.assign(whitening_);
  gather(points, free);
  whitening_.fit(free, set.weights);
  Random random(key, Purpose::kNetworkInitialisation);
  flow_.initialise(blank_parameters_, random);

  whiten_with(former_whitening_);
  const double unchanged_loss = loss_of(former_whitening_, flow_parameters_);
  whiten_with(whitening_);
  const double warm_loss = loss_of(whitening_, flow_parameters_);
  const double blank_loss = loss_of(whitening_, blank_parameters_);
  if (unchanged_loss < std::min(warm_loss, blank_loss)) {
    whitening_.assign(former_whitening_);
    whiten_with(whitening_);
  } else if (blank_loss <= warm_loss) {
    copy(blank_parameters_, flow_parameters_);
  }
}

void Preconditioner::fit_latent(const flow::TrainingSet& set, Executor& executor) {
  const size_t total = set.points.count();
  for_each_chunk(executor, total, kChunk, [&](size_t first, size_t count, size_t worker) {
    const Rows<double> latent(chunks_[worker].data(), count, flow_.dimension());
    copy(set.points.slice(first, count).flat(), latent.flat());
    flow_.forward(flow_parameters_, latent, trainer_.scratch(worker));
    for (size_t n = 0; n < count; ++n) {
      // A point of no weight may lie anywhere, and overflow.
      squared_radii_[first + n] = set.weights[first + n] > 0 ? squared_norm(latent[n]) : 0;
    }
  });
  latent_ = StudentT::fit(flow_.dimension(), squared_radii_.first(total), set.weights,
                          set.degrees_of_freedom);
}

/// Copies the free coordinates, with each periodic one opened at its cut.
void Preconditioner::gather(Rows<const double> points, Rows<double> free) const {
  for (size_t n = 0; n < free.count(); ++n) {
    for (size_t d = 0; d < free.width(); ++d) free[n][d] = points[n][coordinates_[d].column];
  }
  for (size_t d = 0; d < free.width(); ++d) turn_circle(free, d, -cuts_[d]);
}

void Preconditioner::scatter(Rows<double> free, Rows<double> points) const {
  for (size_t d = 0; d < free.width(); ++d) turn_circle(free, d, cuts_[d]);
  for (size_t n = 0; n < free.count(); ++n) {
    for (size_t d = 0; d < free.width(); ++d) points[n][coordinates_[d].column] = free[n][d];
  }
}

/// Maps in place, and gives ln prior - ln q.
void Preconditioner::to_latent(Rows<double> free, Span<double> log_ratio, size_t worker) {
  const double whitening_log_jacobian = whitening_.log_jacobian();
  for (size_t n = 0; n < free.count(); ++n) {
    log_ratio[n] = log_standard_normal(free[n]) - whitening_log_jacobian;
    whitening_.whiten(free[n]);
  }
  const auto log_jacobian = flow_.forward(flow_parameters_, free, trainer_.scratch(worker));
  subtract_latent_density(free, log_ratio);
  for (size_t n = 0; n < free.count(); ++n) log_ratio[n] -= log_jacobian[n];
}

/// Maps in place, and gives ln prior - ln q.
void Preconditioner::from_latent(Rows<double> free, Span<double> log_ratio, size_t worker) {
  fill(log_ratio, -whitening_.log_jacobian());
  subtract_latent_density(free, log_ratio);
  const auto log_jacobian = flow_.inverse(flow_parameters_, free, trainer_.scratch(worker));
  for (size_t n = 0; n < free.count(); ++n) {
    whitening_.colour(free[n]);
    log_ratio[n] += log_standard_normal(free[n]) - log_jacobian[n];
    if (std::isfinite(log_ratio[n])) continue;
    log_ratio[n] = -math::kInfinity;
    fill(free[n], 0.0);
  }
}

void Preconditioner::subtract_latent_density(Rows<const double> latent,
                                             Span<double> log_ratio) const {
  std::array<double, kChunk> log_density{};
  for (size_t n = 0; n < latent.count(); ++n) log_density[n] = squared_norm(latent[n]);
  latent_.log_density(absl::MakeSpan(log_density));
  for (size_t n = 0; n < latent.count(); ++n) log_ratio[n] -= log_density[n];
}

}  // namespace knell::sampler
