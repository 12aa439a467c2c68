#include "lib/sampler/preconditioner.hpp"

#include <array>
#include <cmath>

#include "lib/math/statistics.hpp"
#include "lib/sampler/normal.hpp"
#include "lib/sampler/periodic_cut.hpp"

namespace knell::sampler {
namespace {

constexpr size_t kChunk = flow::SplineFlow::kBatch;

/// In the mean of ln q.
constexpr double kUsefulGain = 0.03;

/// A set this large always gets a rival: it is a posterior's, which the flow will serve for long.
constexpr double kAmpleSampleSize = 1500;
constexpr std::uint64_t kFitsBetweenRivals = 3;

/// Even normal points get tails, so that importance weights have a finite variance. Tails cost
/// more in more dimensions, so the limit grows.
double max_degrees_of_freedom(size_t dimension) { return 10 + 3 * static_cast<double>(dimension); }

}  // namespace

Preconditioner::Preconditioner(Arena& arena, size_t dimension, size_t max_training_points,
                               size_t worker_count)
    : coordinates_(arena.take<Coordinate>(dimension)),
      cuts_(arena.take<double>(dimension)),
      flow_(dimension),
      transform_{{arena, dimension}, arena.take<float>(flow_.parameter_count())},
      trainer_(arena, dimension, max_training_points, worker_count),
      rival_{{arena, dimension}, arena.take<float>(flow_.parameter_count())},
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
  flow_ = flow::SplineFlow(dimension);
  for (Transform* transform : {&transform_, &rival_}) {
    transform->whitening.initialise(dimension);
    transform->flow_parameters = transform->flow_parameters.first(flow_.parameter_count());
  }
  Random random({seed, 0}, Purpose::kNetworkInitialisation);
  flow_.initialise(transform_.flow_parameters, random);
  latent_ = {static_cast<double>(dimension), max_degrees_of_freedom(dimension), 1};
}

void Preconditioner::fit(Rows<const double> points, Span<const double> weights,
                         Span<const std::uint32_t> groups, RandomKey key, Executor& executor) {
  if (coordinates_.empty()) return;
  for (size_t d = 0; d < coordinates_.size(); ++d) {
    if (!coordinates_[d].periodic) continue;
    cuts_[d] = choose_cut(points, coordinates_[d].column, weights, cuts_[d]);
  }
  const Rows<const double> whitened(training_points_.data(), points.count(), flow_.dimension());
  const Fitting fitting = {points,
                           {whitened, weights, groups, max_degrees_of_freedom(flow_.dimension())},
                           key,
                           executor};

  // The last flow is trained on only if it still beats no flow at all.
  double best_loss = follow_target(fitting);
  double rival_loss = start_rival(fitting);
  if (best_loss < rival_loss - kUsefulGain) best_loss = train(transform_, fitting);

  // It may be caught in a poor optimum, so now and then a rival is trained from nothing.
  const double sample_size = math::effective_sample_size(weights);
  if (fits_until_rival_ == 0 || sample_size > kAmpleSampleSize) {
    rival_loss = train(rival_, fitting);
    fits_until_rival_ = kFitsBetweenRivals;
  } else {
    --fits_until_rival_;
  }
  if (rival_loss <= best_loss) {
    transform_.whitening.assign(rival_.whitening);
    copy(rival_.flow_parameters, transform_.flow_parameters);
  }
  fit_latent(fitting);
}

void Preconditioner::evaluate(Rows<const double> points, Span<double> log_ratios,
                              Executor& executor) {
  for_each_chunk(executor, points.count(), kChunk, [&](size_t first, size_t count, size_t worker) {
    const Rows<double> free(chunks_[worker].data(), count, flow_.dimension());
    gather(points.slice(first, count), free);
    to_latent(free, log_ratios.subspan(first, count), worker);
  });
}

void Preconditioner::propose(Rows<const double> current, Span<const double> step_sizes,
                             RandomKey key, Rows<double> proposed, Span<double> proposed_log_ratios,
                             Executor& executor) {
  for_each_chunk(executor, current.count(), kChunk, [&](size_t first, size_t count, size_t worker) {
    const Rows<double> free(chunks_[worker].data(), count, flow_.dimension());
    const Span<double> log_ratios = proposed_log_ratios.subspan(first, count);
    gather(current.slice(first, count), free);
    to_latent(free, log_ratios, worker);
    for (size_t n = 0; n < count; ++n) {
      Random random(key, Purpose::kProposal, first + n);
      latent_.step(free[n], step_sizes[first + n], random);
      // Fixed parameters keep these draws from their prior.
      if (free.width() < proposed.width()) random.fill_normal(proposed[first + n]);
    }
    from_latent(free, log_ratios, worker);
    scatter(free, proposed.slice(first, count));
  });
}

bool Preconditioner::has_sound_state() const {
  return transform_.whitening.has_sound_state() &&
         latent_.dimension == static_cast<double>(flow_.dimension()) &&
         latent_.degrees_of_freedom >= StudentT::kMinDegreesOfFreedom &&
         std::isfinite(latent_.degrees_of_freedom);
}

void Preconditioner::visit_state(StateVisitor visit) {
  visit("preconditioner.periodic_cuts", bytes_of(cuts_));
  transform_.whitening.visit_state(visit);
  visit("preconditioner.flow", bytes_of(transform_.flow_parameters));
  visit("preconditioner.fits_until_rival", bytes_of(Span<std::uint64_t>(&fits_until_rival_, 1)));
  visit("preconditioner.student_t", bytes_of(Span<StudentT>(&latent_, 1)));
}

/// Gives the free coordinates of the points, in the storage of the training set.
Rows<double> Preconditioner::gather_for_fit(const Fitting& fitting) {
  const Rows<double> free(training_points_.data(), fitting.points.count(), flow_.dimension());
  gather(fitting.points, free);
  return free;
}

void Preconditioner::whiten(const Whitening& whitening, const Fitting& fitting) {
  const Rows<double> free = gather_for_fit(fitting);
  for_each_chunk(fitting.executor, free.count(), kChunk, [&](size_t first, size_t count, size_t) {
    for (size_t n = first; n < first + count; ++n) whitening.whiten(free[n]);
  });
}

/// The mean of -ln q over the held-out points, up to a constant.
double Preconditioner::loss(const Whitening& whitening, Span<const float> flow_parameters,
                            const Fitting& fitting) {
  whiten(whitening, fitting);
  return trainer_.held_out_loss(flow_, flow_parameters, fitting.set, fitting.executor) -
         whitening.log_jacobian();
}

/// Gives the final loss.
double Preconditioner::train(Transform& transform, const Fitting& fitting) {
  whiten(transform.whitening, fitting);
  return trainer_.train(flow_, transform.flow_parameters, fitting.set, fitting.key,
                        fitting.executor) -
         transform.whitening.log_jacobian();
}

/// Refits the whitening under the present flow if the target has shrunk or moved. Otherwise that
/// would only shake a sharp flow off its features. Gives the loss.
double Preconditioner::follow_target(const Fitting& fitting) {
  Whitening& refitted = rival_.whitening;
  refitted.assign(transform_.whitening);
  refitted.fit(gather_for_fit(fitting), fitting.set.weights);
  const double kept_loss = loss(transform_.whitening, transform_.flow_parameters, fitting);
  const double refitted_loss = loss(refitted, transform_.flow_parameters, fitting);
  if (kept_loss < refitted_loss) return kept_loss;
  transform_.whitening.assign(refitted);
  return refitted_loss;
}

/// Makes the rival a new whitening and the identity flow, and gives its loss.
double Preconditioner::start_rival(const Fitting& fitting) {
  const Rows<const double> free = gather_for_fit(fitting);
  rival_.whitening.choose_order(free, fitting.set.weights);
  rival_.whitening.fit(free, fitting.set.weights);
  Random random(fitting.key, Purpose::kNetworkInitialisation);
  flow_.initialise(rival_.flow_parameters, random);
  return loss(rival_.whitening, rival_.flow_parameters, fitting);
}

void Preconditioner::fit_latent(const Fitting& fitting) {
  const flow::TrainingSet& set = fitting.set;
  whiten(transform_.whitening, fitting);
  const size_t total = set.points.count();
  for_each_chunk(fitting.executor, total, kChunk, [&](size_t first, size_t count, size_t worker) {
    const Rows<double> latent(chunks_[worker].data(), count, flow_.dimension());
    copy(set.points.slice(first, count).flat(), latent.flat());
    flow_.forward(transform_.flow_parameters, latent, trainer_.scratch(worker));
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
  const double whitening_log_jacobian = transform_.whitening.log_jacobian();
  for (size_t n = 0; n < free.count(); ++n) {
    log_ratio[n] = log_standard_normal(free[n]) - whitening_log_jacobian;
    transform_.whitening.whiten(free[n]);
  }
  const auto log_jacobian =
      flow_.forward(transform_.flow_parameters, free, trainer_.scratch(worker));
  subtract_latent_density(free, log_ratio);
  for (size_t n = 0; n < free.count(); ++n) log_ratio[n] -= log_jacobian[n];
}

/// Maps in place, and gives ln prior - ln q.
void Preconditioner::from_latent(Rows<double> free, Span<double> log_ratio, size_t worker) {
  fill(log_ratio, -transform_.whitening.log_jacobian());
  subtract_latent_density(free, log_ratio);
  const auto log_jacobian =
      flow_.inverse(transform_.flow_parameters, free, trainer_.scratch(worker));
  for (size_t n = 0; n < free.count(); ++n) {
    transform_.whitening.colour(free[n]);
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
