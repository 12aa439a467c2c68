#include "lib/sampler/preconditioner.hpp"

#include <cmath>
#include <numeric>

#include "lib/sampler/periodic_cut.hpp"

namespace knell::sampler {
namespace {

constexpr size_t kChunk = 64;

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
      training_points_(arena.take<double>(max_training_points * dimension)),
      squared_radii_(arena.take<double>(max_training_points)),
      scratch_(arena.take_each(worker_count, [&] {
        return Scratch{arena.take<double>(kChunk * dimension), arena.take<double>(kChunk)};
      })) {}

void Preconditioner::initialise(Span<const Prior> priors, std::uint64_t /*seed*/) {
  size_t dimension = 0;
  for (size_t column = 0; column < priors.size(); ++column) {
    if (priors[column].kind == Prior::Kind::kFixed) continue;
    coordinates_[dimension++] = {column, priors[column].kind == Prior::Kind::kPeriodic};
  }
  coordinates_ = coordinates_.first(dimension);
  whitening_.initialise(dimension);
  latent_ = {static_cast<double>(dimension), max_degrees_of_freedom(dimension), 1};
}

void Preconditioner::fit(Rows<const double> points, Span<const double> weights,
                         Span<const std::uint32_t> /*groups*/, RandomKey /*key*/,
                         Executor& /*executor*/) {
  if (coordinates_.empty()) return;
  for (size_t d = 0; d < coordinates_.size(); ++d) {
    if (!coordinates_[d].periodic) continue;
    cuts_[d] = choose_cut(points, coordinates_[d].column, weights, cuts_[d]);
  }
  const Rows<double> free = gather(points, training_points_);
  whitening_.fit(free, weights);
  for (size_t n = 0; n < free.count(); ++n) {
    whitening_.whiten(free[n]);
    squared_radii_[n] = squared_norm(free[n]);
  }
  latent_ = StudentT::fit(free.width(), squared_radii_.first(free.count()), weights,
                          max_degrees_of_freedom(free.width()));
}

void Preconditioner::propose(Rows<const double> current, double step_size, RandomKey key,
                             Rows<double> proposed, Span<double> current_log_ratio,
                             Span<double> proposed_log_ratio, Executor& executor) {
  for_each_chunk(executor, current.count(), kChunk, [&](size_t first, size_t count, size_t worker) {
    Scratch& scratch = scratch_[worker];
    const Span<double> before = current_log_ratio.subspan(first, count);
    const Span<double> after = proposed_log_ratio.subspan(first, count);
    const Rows<double> free = gather(current.slice(first, count), scratch.points);
    to_latent(free, before);
    subtract_latent_density(free, before, scratch);
    for (size_t n = 0; n < count; ++n) {
      Random random(key, Purpose::kProposal, first + n);
      latent_.step(free[n], step_size, random);
      // Fixed parameters keep these draws from their prior.
      if (free.width() < proposed.width()) random.fill_normal(proposed[first + n]);
    }
    fill(after, 0.0);
    subtract_latent_density(free, after, scratch);
    from_latent(free, after);
    scatter(free, proposed.slice(first, count));
  });
}

void Preconditioner::visit_state(StateVisitor visit) {
  visit("periodic_cuts", bytes_of(cuts_));
  whitening_.visit_state(visit);
  visit("student_t", bytes_of(Span<StudentT>(&latent_, 1)));
}

/// Copies the free coordinates into `storage`, with each periodic one opened at its cut.
Rows<double> Preconditioner::gather(Rows<const double> points, Span<double> storage) const {
  const Rows<double> free(storage.data(), points.count(), coordinates_.size());
  for (size_t n = 0; n < free.count(); ++n) {
    for (size_t d = 0; d < free.width(); ++d) free[n][d] = points[n][coordinates_[d].column];
  }
  for (size_t d = 0; d < free.width(); ++d) turn_circle(free, d, -cuts_[d]);
  return free;
}

void Preconditioner::scatter(Rows<double> free, Rows<double> points) const {
  for (size_t d = 0; d < free.width(); ++d) turn_circle(free, d, cuts_[d]);
  for (size_t n = 0; n < free.count(); ++n) {
    for (size_t d = 0; d < free.width(); ++d) points[n][coordinates_[d].column] = free[n][d];
  }
}

/// Sets `log_ratio` to the log density of the prior in latent coordinates.
void Preconditioner::to_latent(Rows<double> free, Span<double> log_ratio) const {
  const double log_jacobian = whitening_.log_jacobian();
  for (size_t n = 0; n < free.count(); ++n) {
    log_ratio[n] = log_standard_normal(free[n]) - log_jacobian;
    whitening_.whiten(free[n]);
  }
}

/// Adds the log density of the prior in latent coordinates to `log_ratio`.
void Preconditioner::from_latent(Rows<double> free, Span<double> log_ratio) const {
  const double log_jacobian = whitening_.log_jacobian();
  for (size_t n = 0; n < free.count(); ++n) {
    whitening_.colour(free[n]);
    log_ratio[n] += log_standard_normal(free[n]) - log_jacobian;
    if (std::isfinite(log_ratio[n])) continue;
    log_ratio[n] = -math::kInfinity;
    fill(free[n], 0.0);
  }
}

void Preconditioner::subtract_latent_density(Rows<const double> latent, Span<double> log_ratio,
                                             Scratch& scratch) const {
  const Span<double> log_density = scratch.log_density.first(latent.count());
  for (size_t n = 0; n < latent.count(); ++n) log_density[n] = squared_norm(latent[n]);
  latent_.log_density(log_density);
  for (size_t n = 0; n < latent.count(); ++n) log_ratio[n] -= log_density[n];
}

}  // namespace knell::sampler
