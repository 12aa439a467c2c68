#include "capi/api/prior.hpp"

#include "capi/boundary.hpp"
#include "lib/sampler/settings.hpp"

using namespace knell;
using namespace knell::capi;

namespace {

static_assert(KNELL_PRIOR_PERIODIC == static_cast<int>(Prior::Kind::kPeriodic) &&
              KNELL_PRIOR_LOG_UNIFORM == static_cast<int>(Prior::Kind::kLogUniform) &&
              KNELL_PRIOR_NORMAL == static_cast<int>(Prior::Kind::kNormal) &&
              KNELL_PRIOR_FIXED == static_cast<int>(Prior::Kind::kFixed) &&
              KNELL_PRIOR_SINE == static_cast<int>(Prior::Kind::kSine) &&
              KNELL_PRIOR_COSINE == static_cast<int>(Prior::Kind::kCosine));

std::string why_impossible(const Prior& prior) {
  const std::string bounds = concat("minimum is ", prior.minimum, " and maximum ", prior.maximum);
  switch (prior.kind) {
    case Prior::Kind::kFixed:
      return concat("the fixed value is ", prior.minimum, "; expected a finite number");
    case Prior::Kind::kLogUniform:
      return bounds + "; expected finite bounds with 0 < minimum < maximum";
    case Prior::Kind::kSine:
      return bounds + "; expected 0 <= minimum < maximum <= pi, in radians";
    case Prior::Kind::kCosine:
      return bounds + "; expected -pi/2 <= minimum < maximum <= pi/2, in radians";
    case Prior::Kind::kNormal:
      return concat("mean is ", prior.mean, ", sigma ", prior.sigma, ", ", bounds,
                    "; expected a positive sigma, and bounds in order that keep some of the mass");
    default:
      return bounds + "; expected finite bounds with minimum < maximum";
  }
}

/// What a kind does not use is not copied, so that it cannot reach a checkpoint's fingerprint.
Prior from_c(const knell_prior& prior) {
  switch (prior.kind) {
    case KNELL_PRIOR_FIXED:
      return Prior::fixed(prior.minimum);
    case KNELL_PRIOR_NORMAL:
      return Prior::normal(prior.mean, prior.sigma, prior.minimum, prior.maximum);
    default:
      require_within(prior.kind, KNELL_PRIOR_UNIFORM, KNELL_PRIOR_COSINE, "a prior's kind");
      return {static_cast<Prior::Kind>(prior.kind), prior.minimum, prior.maximum};
  }
}

}  // namespace

Vector<Prior> knell::capi::priors_from_c(const knell_prior* priors, int64_t dimension) {
  require_within(dimension, 1, sampler::kMaxDimension, "dimension");
  Vector<Prior> converted;
  for (const knell_prior& stated : array(priors, dimension, "priors")) {
    const Prior prior = from_c(stated);
    if (!prior.validate().ok()) {
      refuse(dimension > 1 ? concat("priors[", converted.size(), "]: ") : "",
             why_impossible(prior));
    }
    converted.push_back(prior);
  }
  return converted;
}

knell_prior knell::capi::to_c(const Prior& prior) {
  return {static_cast<int64_t>(prior.kind), prior.minimum, prior.maximum, prior.mean, prior.sigma};
}

knell_status knell_prior_evaluate(const knell_prior* priors, int64_t dimension,
                                  const double* points, int64_t points_length, double* log_density,
                                  int64_t count, knell_error* error) {
  return guard(error, [&] {
    const Vector<Prior> converted = priors_from_c(priors, dimension);
    const Span<double> result = array(log_density, count, "log_density");
    const auto values = rows(points, points_length, count, dimension, "points");
    require_finite(values.flat(), "points");
    for (size_t i = 0; i < result.size(); ++i) result[i] = log_prior_density(converted, values[i]);
  });
}
