#include "capi/api/observatory.hpp"

#include "capi/api/network.hpp"
#include "capi/boundary.hpp"

using namespace knell;
using namespace knell::capi;

namespace {

static_assert(KNELL_MBHB_DIMENSION == mbhb::kParameterCount);

constexpr double kLongestTimeS = 1e10;
constexpr double kLargestAngleRad = 1000;

constexpr knell_observatory kDefaultObservatory = {
    sizeof(knell_observatory), "taiji", 0, 0, 1, KNELL_GEOMETRY_DEFAULT, 0, 0, nullptr, nullptr, 0};

detector::Mission mission_named(std::string_view name) {
  std::string lower_case(name);
  for (char& letter : lower_case) {
    if (letter >= 'A' && letter <= 'Z') letter = static_cast<char>(letter - 'A' + 'a');
  }
  if (const auto mission = detector::find_mission(lower_case)) return *mission;
  refuse_name("mission", name, detector::kMissions);
}

detector::TdiNoise noise_of(const knell_observatory& stated) {
  detector::TdiNoise noise = {mission_named(text_of(stated.mission, "mission"))};
  require_within(stated.tdi_generation, 1, 2, "tdi_generation");
  noise.tdi_generation = static_cast<int>(stated.tdi_generation);
  noise.confusion_years = stated.confusion_years;
  if (!noise.validate().ok()) {
    const auto years = detector::confusion_years(noise.mission);
    refuse("confusion_years is ", stated.confusion_years, "; expected 0",
           years ? concat(", or ", years->minimum, " to ", years->maximum, " for ")
                 : ", as there is no fit for ",
           noise.mission.name);
  }
  if (stated.noise_length != 0) {
    noise.table =
        noise_table_of(stated.noise_frequency_hz, stated.noise_psd_per_hz, stated.noise_length);
    require(noise.validate().ok(), "the noise table has no rows away from the TDI's nulls");
  }
  return noise;
}

}  // namespace

SpaceDetector::SpaceDetector(const knell_observatory* stated, int64_t domain)
    : noise(noise_of(sized(stated, "observatory"))) {
  require_between(stated->orbit_phase_rad, -kLargestAngleRad, kLargestAngleRad, "orbit_phase");
  require_between(stated->rotation_phase_rad, -kLargestAngleRad, kLargestAngleRad,
                  "rotation_phase");
  require_within(stated->geometry, KNELL_GEOMETRY_DEFAULT, KNELL_GEOMETRY_ARRIVAL, "geometry");
  require_time(stated->reference_time_s, "reference_time");
  const bool at_arrival = stated->geometry == KNELL_GEOMETRY_DEFAULT
                              ? domain == KNELL_DOMAIN_TIME
                              : stated->geometry == KNELL_GEOMETRY_ARRIVAL;
  observatory.constellation = noise.mission.constellation;
  observatory.constellation.orbit_phase_rad = stated->orbit_phase_rad;
  observatory.constellation.rotation_phase_rad = stated->rotation_phase_rad;
  observatory.tdi_generation = noise.tdi_generation;
  observatory.geometry = at_arrival ? mbhb::Geometry::kArrival : mbhb::Geometry::kBarycentre;
  observatory.reference_time_s = stated->reference_time_s;
}

void knell::capi::require_time(double time_s, std::string_view name) {
  require(std::abs(time_s) <= kLongestTimeS, name, " is ", time_s,
          "; expected a time in seconds, within ", kLongestTimeS, " of 0");
}

Rows<const double> knell::capi::mbhb_points(const double* points, int64_t length,
                                            std::string_view name) {
  const size_t count = array(points, length, name).size() / mbhb::kParameterCount;
  require(length % KNELL_MBHB_DIMENSION == 0, "the length of ", name, " is ", length,
          "; expected rows of ", KNELL_MBHB_DIMENSION);
  const Rows<const double> table(points, count, mbhb::kParameterCount);
  for (size_t i = 0; i < count; ++i) {
    const size_t k = mbhb::first_outside_domain(table[i]);
    if (k == mbhb::kParameterCount) continue;
    refuse(count > 1 ? concat("in row ", i + 1, " of the ", name, ", ") : "",
           mbhb::kParameterNames[k], " is ", table[i][k], "; expected ", mbhb::kDomain[k].minimum,
           " to ", mbhb::kDomain[k].maximum);
  }
  return table;
}

void knell::capi::require_mbhb_dimension(int64_t dimension) {
  require(dimension == KNELL_MBHB_DIMENSION, "dimension is ", dimension, "; expected ",
          KNELL_MBHB_DIMENSION);
}

mbhb::Point knell::capi::mbhb_point(const double* point, int64_t dimension) {
  require_mbhb_dimension(dimension);
  return to_point(mbhb_points(point, dimension, "point")[0]);
}

knell_status knell_observatory_init(knell_observatory* observatory, int64_t size,
                                    knell_error* error) {
  return initialise(observatory, size, kDefaultObservatory, error);
}

knell_status knell_observatory_get_psd(const knell_observatory* observatory,
                                       const double* frequency_hz, int64_t count,
                                       double* psd_per_hz, int64_t length, knell_error* error) {
  return guard(error, [&] {
    const detector::TdiNoise noise = SpaceDetector(observatory).noise;
    const Span<const double> frequencies = array(frequency_hz, count, "frequency_hz");
    const Rows<double> psd = rows(psd_per_hz, length, count, 2, "psd_per_hz");
    for (size_t i = 0; i < psd.count(); ++i) {
      const double f = frequencies[i];
      require(std::isfinite(f) && noise.covers(f), "frequency_hz[", i, "] is ", f,
              "; expected a positive number", noise.table ? " within the noise table" : "");
      psd[i][0] = noise.psd_ae(f);
      psd[i][1] = noise.psd_t(f);
    }
    require_computed(psd.flat(), "frequency_hz");
  });
}
