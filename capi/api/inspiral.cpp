// The inspiral's posterior, as a prior of the post-merger frequencies.

#include "capi/api/inspiral.hpp"

#include "capi/api/network.hpp"
#include "capi/api/prior.hpp"

using namespace knell;
using namespace knell::capi;
using namespace knell::postmerger;

namespace {

constexpr size_t kWidth = KNELL_INSPIRAL_COLUMN_COUNT;

constexpr knell_inspiral_options kDefaultOptions = {sizeof(knell_inspiral_options),
                                                    KNELL_PRESET_DEFAULT, kNotGiven, kNotGiven,
                                                    KNELL_SPECTRAL_TYPE_DERIVE};

InspiralSettings settings_of(const knell_inspiral_options& options, const detector::Band& band) {
  const PriorSettings priors = prior_settings_of(options.preset, options.truncate_sigma);
  require_radius_and_type(options.radius_km, options.spectral_type);
  InspiralSettings settings = {
      .preset = priors.preset, .truncate_sigma = priors.truncate_sigma, .band = band};
  if (given(options.radius_km)) settings.radius_km = options.radius_km;
  if (options.spectral_type != KNELL_SPECTRAL_TYPE_DERIVE) {
    settings.spectral_type = static_cast<SpectralType>(options.spectral_type);
  }
  return settings;
}

Vector<InspiralDraw> draws_of(const double* cells, int64_t length) {
  const size_t count = array(cells, length, "draws").size() / kWidth;
  const Rows<const double> table = rows(cells, length, count, kWidth, "draws");
  require_within(static_cast<int64_t>(count), 1, InspiralPrior::kMaxDraws, "the number of draws");
  Vector<InspiralDraw> draws(count);
  for (size_t i = 0; i < count; ++i) {
    const Span<const double> row = table[i];
    draws[i] = {row[0], row[1], row[2], row[3], row[4]};
    require(draws[i].validate().ok(), "draw ", i + 1, " has the source-frame chirp mass ", row[0],
            ", mass ratio ", row[1], ", lambda_tilde ", row[2], ", redshift ", row[3],
            " and weight ", row[4],
            "; expected 0.1 to 10 solar masses, a positive ratio, a redshift of 0 to 20 and a "
            "weight of 0 or more, all finite");
  }
  require(std::ranges::max(draws, {}, &InspiralDraw::weight).weight > 0, "every weight is 0");
  return draws;
}

InspiralPrior make_prior(const Inspiral::Arguments& arguments, Arena arena) {
  const auto& [settings, oscillators, draws] = arguments;
  const auto made = InspiralPrior::create(settings, oscillators, draws, arena);
  require(made.ok(),
          "no draw predicts a remnant in the band: each has no tides, a peak above "
          "maximum_frequency, or no room for `high` above its peak. Are these neutron stars?");
  return *made;
}

JointPrior join_to(const Inspiral& inspiral, Span<const Prior> priors, Subset present,
                   Arena arena) {
  require(priors.size() / kFieldCount == inspiral.oscillators.size(), "there are ", priors.size(),
          " priors; expected five for each of the inspiral's ", inspiral.oscillators.size(),
          " oscillators");
  return value_of(JointPrior::create(inspiral.prior, inspiral.oscillators, priors, present, arena));
}

}  // namespace

Inspiral::Inspiral(const Arguments& arguments)
    : oscillators(arguments.oscillators),
      block(InspiralPrior::workspace_size(arguments.draws.size())),
      prior(make_prior(arguments, block.arena())) {}

void Inspiral::add_to(Digest& digest) const {
  std::uint64_t value = hash<Oscillator>(oscillators, static_cast<std::uint64_t>(prior.preset()));
  digest.sketch.add_exact(value);
  for (const InspiralPrior::Component& component : prior.components()) {
    value = hash<double>({component.weight}, value);
    digest.sketch.add_absolute(component.weight);
    for (const Prior& each : component.priors) {
      value = hash<double>({each.minimum, each.maximum, each.mean, each.sigma}, value);
      digest.sketch.add_prior(each);
    }
  }
  digest.hash = hash<std::uint64_t>({value}, digest.hash);
}

InspiralForFit::InspiralForFit(const Arguments& arguments)
    : inspiral(arguments.inspiral),
      block(JointPrior::workspace_size(inspiral->prior)),
      prior(join_to(*inspiral, arguments.priors, arguments.present, block.arena())) {}

knell_status knell_inspiral_options_init(knell_inspiral_options* options, int64_t size,
                                         knell_error* error) {
  return initialise(options, size, kDefaultOptions, error);
}

knell_status knell_inspiral_create(const knell_network* network,
                                   const knell_inspiral_options* options,
                                   const int64_t* oscillators, int64_t oscillator_count,
                                   const double* draws, int64_t draws_length,
                                   knell_inspiral** inspiral, knell_error* error) {
  return create(inspiral, error, [&] {
    auto made = std::make_unique<knell_inspiral>();
    made->shared = make_shared_const<Inspiral>(Inspiral::Arguments{
        settings_of(options != nullptr ? sized(options, "options") : kDefaultOptions,
                    deref(network, "network").band),
        oscillators_of(oscillators, oscillator_count), draws_of(draws, draws_length)});
    return made;
  });
}

void knell_inspiral_free(knell_inspiral* inspiral) { delete inspiral; }

knell_status knell_inspiral_get_info(const knell_inspiral* inspiral, knell_inspiral_info* info,
                                     knell_error* error) {
  return guard(error, [&] {
    const InspiralSummary& summary = deref(inspiral, "inspiral").shared->prior.summary();
    deref(info, "info") = {summary.share_left_out,
                           summary.chirp_mass_msun,
                           summary.lambda_tilde,
                           summary.redshift,
                           summary.redshifted.peak_hz,
                           summary.redshifted.spiral_hz,
                           summary.redshifted.two_minus_zero_hz,
                           {},
                           summary.share_outside_calibration,
                           summary.share_likely_to_collapse};
    copy(summary.type_shares, absl::MakeSpan(info->type_shares));
  });
}

knell_status knell_inspiral_get_priors(const knell_inspiral* inspiral, knell_prior* priors,
                                       int64_t dimension, knell_error* error) {
  return guard(error, [&] {
    const Inspiral& ours = *deref(inspiral, "inspiral").shared;
    const auto result = rows(priors, dimension, ours.oscillators.size(), kFieldCount, "priors");
    for (size_t j = 0; j < result.count(); ++j) {
      const std::array own = oscillator_priors(ours.prior.envelope(ours.oscillators[j]));
      std::transform(own.begin(), own.end(), result[j].begin(), to_c);
    }
  });
}
