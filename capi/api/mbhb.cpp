// The black-hole likelihoods and their priors.

#include "capi/api/mbhb.hpp"

#include "capi/api/pool.hpp"
#include "capi/api/prior.hpp"
#include "lib/inference/mbhb_fit.hpp"
#include "lib/mbhb/priors.hpp"

using namespace knell;
using namespace knell::capi;
using inference::MbhbFit;
using mbhb::FastLikelihood;
using mbhb::Likelihood;
using mbhb::Observation;

namespace {

Digest digest_of(const Observation& seen) {
  const mbhb::Observatory& observatory = seen.observatory;
  const auto& [arm_s, geocentric, orbit_phase_rad, rotation_phase_rad] = observatory.constellation;
  const std::array numbers = {arm_s,
                              orbit_phase_rad,
                              rotation_phase_rad,
                              observatory.reference_time_s,
                              observatory.time_origin_s,
                              observatory.earliest_time_s,
                              seen.duration_s};
  const std::array<std::int64_t, 5> counts = {
      geocentric ? 1 : 0, observatory.tdi_generation, static_cast<int>(observatory.geometry),
      static_cast<std::int64_t>(seen.first_bin), seen.window ? 1 : 0};
  Digest digest = {hash<std::int64_t>(counts, hash<double>(numbers))};
  digest.hash = hash(seen.a_per_hz, hash(seen.e_per_hz, hash(seen.psd_per_hz, digest.hash)));

  // Times, which reach years, are told apart to some microseconds.
  constexpr double kUnit = 1000;
  for (const double value : numbers) digest.sketch.add_absolute(value / kUnit);
  digest.sketch.add_exact(hash<std::int64_t>(counts));
  digest.sketch.add_spectrum(seen.a_per_hz, seen.psd_per_hz, seen.duration_s);
  digest.sketch.add_spectrum(seen.e_per_hz, seen.psd_per_hz, seen.duration_s);
  return digest;
}

/// The share of stationary noise's power that the window leaves.
double mean_square(const mbhb::Window& window) {
  constexpr int kSteps = 1000;
  double sum = 0;
  for (int i = 0; i < kSteps; ++i) {
    sum += math::square(window.at(window.start_s + window.duration_s * i / kSteps));
  }
  return sum / kSteps;
}

knell_mbhb_info info_of(const TdiData& data, const Likelihood& likelihood) {
  const Observation& seen = data.observation();
  const int64_t bin_count = length_of(likelihood.bins());
  // Each bin has a real and an imaginary part in each of two channels.
  const double degrees_of_freedom = 4 * static_cast<double>(bin_count);
  return {
      .start_time_s = data.start_time_s(),
      .duration_s = seen.duration_s,
      .minimum_frequency_hz = seen.frequency_hz(0),
      .maximum_frequency_hz = seen.frequency_hz(seen.psd_per_hz.size() - 1),
      .bin_count = bin_count,
      .masked_bin_count = length_of(seen.psd_per_hz) - bin_count,
      .log_noise_evidence = likelihood.log_noise_evidence(),
      .expected_noise_power = degrees_of_freedom * (seen.window ? mean_square(*seen.window) : 1),
      .node_count = bin_count,
      .error = 0};
}

Likelihood make_likelihood(const Observation& observation, Arena arena) {
  const auto made = Likelihood::create(observation, arena);
  require(made.ok() || made.error() != Error::kOutOfRange,
          "the segment has too few whole samples, or the band starts beyond bin ",
          Observation::kMaxBinCount);
  // Beyond this, rounding errors in ln L exceed what the fast likelihood is allowed.
  constexpr double kMaxSnr = 1e7;
  require(made.ok() && -2 * made->log_noise_evidence() <= math::square(kMaxSnr),
          "the data are too large for their noise, with an SNR above ", kMaxSnr,
          "; check that both are in fractional frequency");
  return *made;
}

std::string range_of(mbhb::Parameter parameter) {
  switch (parameter) {
    case mbhb::kInclination:
      return "0 to pi, in radians";
    case mbhb::kLatitude:
      return "-pi/2 to pi/2, in radians";
    case mbhb::kPhase:
    case mbhb::kLongitude:
    case mbhb::kPolarisation:
      return "one turn near 0, in radians";
    default:
      return concat(mbhb::kDomain[parameter].minimum, " to ", mbhb::kDomain[parameter].maximum);
  }
}

Rows<const double> points_for(Span<const double> values, const double* points, int64_t length) {
  rows(points, length, values.size(), mbhb::kParameterCount, "points");
  return mbhb_points(points, length, "points");
}

}  // namespace

MbhbModel::MbhbModel(const TdiData& data)
    : digest(digest_of(data.observation())),
      block(Likelihood::workspace_size(data.observation())),
      likelihood(make_likelihood(data.observation(), block.arena())),
      info(info_of(data, likelihood)) {}

void MbhbModel::evaluate(Rows<const double> points, Span<double> values,
                         const knell_pool* pool) const {
  const auto executor = executor_of(values.size() > 1 ? pool : nullptr);
  scratch.lend(likelihood.scratch_size(executor->worker_count()), [&](Arena arena) {
    value_of(likelihood.evaluate(points, values, *executor, arena));
  });
}

Vector<Prior> knell::capi::admitted_priors(const knell_prior* stated, int64_t dimension) {
  require_mbhb_dimension(dimension);
  Vector<Prior> priors = priors_from_c(stated, dimension);
  for (size_t k = 0; k < priors.size(); ++k) {
    const auto parameter = static_cast<mbhb::Parameter>(k);
    const Result<Prior> admitted = MbhbFit::admit(parameter, priors[k]);
    if (!admitted.ok()) {
      refuse("the prior of ", mbhb::kParameterNames[k], " runs from ", priors[k].minimum, " to ",
             priors[k].maximum, "; expected it to lie within ", range_of(parameter));
    }
    priors[k] = *admitted;
  }
  return priors;
}

knell_status knell_mbhb_get_priors(knell_prior* priors, int64_t dimension, knell_error* error) {
  return guard(error, [&] {
    require_mbhb_dimension(dimension);
    std::ranges::transform(mbhb::kPaperPriors, array(priors, dimension, "priors").begin(), to_c);
  });
}

knell_status knell_mbhb_admit_priors(knell_prior* priors, int64_t dimension, knell_error* error) {
  return guard(error,
               [&] { std::ranges::transform(admitted_priors(priors, dimension), priors, to_c); });
}

knell_status knell_mbhb_create(const knell_observatory* observatory, const knell_tdi_layout* layout,
                               const double* data, int64_t length, knell_mbhb** likelihood,
                               knell_error* error) {
  return create(likelihood, error, [&] {
    auto made = std::make_unique<knell_mbhb>();
    made->model = make_shared_const<MbhbModel>(TdiData(observatory, layout, data, length));
    return made;
  });
}

knell_status knell_mbhb_create_fast(const knell_mbhb* likelihood, const double* anchors,
                                    int64_t anchors_length, knell_mbhb** fast, knell_error* error) {
  return create(fast, error, [&] {
    auto made = std::make_unique<knell_mbhb>();
    made->model = deref(likelihood, "likelihood").model;
    const Rows<const double> points = mbhb_points(anchors, anchors_length, "anchors");
    require(points.count() > 0, "anchors is empty");
    made->fast_block = Block(FastLikelihood::workspace_size(made->model->likelihood));
    Arena arena = made->fast_block.arena();
    made->fast.emplace(value_of(FastLikelihood::create(made->model->likelihood, points, arena)));
    return made;
  });
}

void knell_mbhb_free(knell_mbhb* likelihood) { delete likelihood; }

knell_status knell_mbhb_get_info(const knell_mbhb* likelihood, knell_mbhb_info* info,
                                 knell_error* error) {
  return guard(error, [&] {
    deref(info, "info") = deref(likelihood, "likelihood").model->info;
    if (!likelihood->fast) return;
    info->node_count = static_cast<int64_t>(likelihood->fast->node_count());
    info->error = likelihood->fast->error();
  });
}

knell_status knell_mbhb_evaluate(const knell_mbhb* likelihood, const double* points,
                                 int64_t points_length, double* log_likelihood_ratio, int64_t count,
                                 const knell_pool* pool, knell_error* error) {
  return guard(error, [&] {
    const Span<double> values = array(log_likelihood_ratio, count, "log_likelihood_ratio");
    const Rows<const double> table = points_for(values, points, points_length);
    if (const auto& fast = deref(likelihood, "likelihood").fast) {
      value_of(fast->evaluate(table, values, *executor_of(pool)));
    } else {
      likelihood->model->evaluate(table, values, pool);
    }
  });
}

// A quarter turn of the phase changes the sign of h, so the two ratios add up to -(h|h).
knell_status knell_mbhb_get_snr(const knell_mbhb* likelihood, const double* points,
                                int64_t points_length, double* snr, int64_t count,
                                const knell_pool* pool, knell_error* error) {
  return guard(error, [&] {
    const MbhbModel& model = *deref(likelihood, "likelihood").model;
    const Span<double> values = array(snr, count, "snr");
    const Rows<const double> table = points_for(values, points, points_length);
    Vector<double> cells(table.flat().begin(), table.flat().end());
    const Rows<double> turned(cells.data(), table.count(), table.width());
    for (size_t i = 0; i < turned.count(); ++i) {
      turned[i][mbhb::kPhase] -= std::copysign(math::kPi / 2, turned[i][mbhb::kPhase]);
    }
    Vector<double> opposite(values.size());
    model.evaluate(table, values, pool);
    model.evaluate(turned, absl::MakeSpan(opposite), pool);
    for (size_t i = 0; i < values.size(); ++i) {
      values[i] = std::sqrt(std::max(0.0, -(values[i] + opposite[i])));
    }
  });
}
