#include "capi/io/inspiral_file.hpp"

#include "capi/io/calls.hpp"
#include "lib/math/elementary.hpp"
#include "lib/postmerger/inspiral_draw.hpp"

namespace knell::io {

using capi::given;
using capi::require;
using namespace postmerger;

namespace {

struct Heading {
  std::string_view name;
  InspiralQuantity quantity;
  bool is_logarithm = false;
};

/// As bilby, PESummary, LALInference, PyCBC and the releases for GW170817 have them. The first that
/// a file has for a quantity is taken.
constexpr auto kHeadings = std::to_array<Heading>({
    {"chirp_mass", kChirpMass},
    {"mc", kChirpMass},
    {"mchirp", kChirpMass},
    {"chirpmass", kChirpMass},
    {"total_mass", kTotalMass},
    {"mtotal", kTotalMass},
    {"mass_1", kMass1},
    {"mass1", kMass1},
    {"m1", kMass1},
    {"m1_detector_frame_msun", kMass1},
    {"mass_2", kMass2},
    {"mass2", kMass2},
    {"m2", kMass2},
    {"m2_detector_frame_msun", kMass2},
    {"chirp_mass_source", kSourceChirpMass},
    {"mc_source", kSourceChirpMass},
    {"srcmchirp", kSourceChirpMass},
    {"chirpmass_source", kSourceChirpMass},
    {"total_mass_source", kSourceTotalMass},
    {"mtotal_source", kSourceTotalMass},
    {"mass_1_source", kSourceMass1},
    {"m1_source", kSourceMass1},
    {"m1_source_frame_msun", kSourceMass1},
    {"mass_2_source", kSourceMass2},
    {"m2_source", kSourceMass2},
    {"m2_source_frame_msun", kSourceMass2},
    {"mass_ratio", kMassRatio},
    {"q", kMassRatio},
    {"symmetric_mass_ratio", kSymmetricMassRatio},
    {"eta", kSymmetricMassRatio},
    {"lambda_tilde", kLambdaTilde},
    {"lambdat", kLambdaTilde},
    {"lam_tilde", kLambdaTilde},
    {"lambda_1", kLambda1},
    {"lambda1", kLambda1},
    {"lambda_2", kLambda2},
    {"lambda2", kLambda2},
    {"redshift", kRedshift},
    {"luminosity_distance", kLuminosityDistanceMpc},
    {"luminosity_distance_mpc", kLuminosityDistanceMpc},
    {"distance", kLuminosityDistanceMpc},
    {"dist", kLuminosityDistanceMpc},
    {"logdistance", kLuminosityDistanceMpc, true},
    {"weights", kWeight},
    {"weight", kWeight},
    {"log_weight", kWeight, true},
});

struct Source {
  const Heading* heading = nullptr;
  Span<const double> values;
  double log_offset = 0;  ///< Log weights are often far from 0.
};

using Sources = std::array<Source, kInspiralQuantityCount>;

Sources sources_of(const PosteriorColumns& columns) {
  Sources sources;
  for (const Heading& heading : kHeadings) {
    const auto found = columns.find(heading.name);
    Source& source = sources[heading.quantity];
    if (found == columns.end() || source.heading != nullptr) continue;
    source = {&heading, found->second};
    require(source.values.size() == columns.begin()->second.size(), "the columns ", heading.name,
            " and ", columns.begin()->first, " differ in length");
    if (heading.quantity == kWeight) source.log_offset = std::ranges::max(source.values);
  }
  return sources;
}

StatedDraw draw_at(const Sources& sources, size_t row) {
  StatedDraw stated;
  stated.fill(capi::kNotGiven);
  for (const auto& [heading, values, log_offset] : sources) {
    if (heading == nullptr) continue;
    const double value = heading->is_logarithm ? math::exp(values[row] - log_offset) : values[row];
    // Samplers of lambda_tilde leave either star's tides free to be negative.
    const bool is_tide = heading->quantity >= kLambdaTilde && heading->quantity <= kLambda2;
    require(std::isfinite(value) && (value >= 0 || is_tide), "draw ", row + 1, ": ", heading->name,
            " is ", values[row], "; expected a finite number", is_tide ? "" : ", 0 or more");
    stated[heading->quantity] = value;
  }
  return stated;
}

void require_a_binary(const Sources& sources) {
  StatedDraw trial;
  for (size_t k = 0; k < trial.size(); ++k) {
    trial[k] = sources[k].heading != nullptr ? 0.25 : capi::kNotGiven;
  }
  const InspiralDraw draw = inspiral_draw(trial, 0);
  require(given(draw.chirp_mass_msun),
          "found no masses; expected columns headed chirp_mass, or mass_1 and mass_2, or the like");
  require(given(draw.lambda_tilde),
          "found no tides; expected a column headed lambda_tilde, or lambda_1 and lambda_2 with "
          "both masses or their ratio");
}

InspiralFile convert(const PosteriorColumns& columns, double redshift) {
  const Sources sources = sources_of(columns);
  require_a_binary(sources);
  InspiralFile file;
  file.has_redshift = given(redshift) || given(redshift_of(draw_at(sources, 0)));
  for (size_t row = 0; row < columns.begin()->second.size(); ++row) {
    const InspiralDraw draw =
        inspiral_draw(draw_at(sources, row), file.has_redshift ? redshift : 0);
    file.draws.insert(file.draws.end(), {draw.chirp_mass_msun, draw.mass_ratio, draw.lambda_tilde,
                                         draw.redshift, draw.weight});
  }
  return file;
}

}  // namespace

InspiralFile read_inspiral_file(const std::string& path, std::optional<std::string> label,
                                double redshift) {
  PosteriorQuery query = {{}, std::move(label)};
  for (const Heading& heading : kHeadings) query.headings.push_back(heading.name);
  const PosteriorColumns columns = read_posterior_file(path, query);
  return within(path, [&] { return convert(columns, redshift); });
}

}  // namespace knell::io
