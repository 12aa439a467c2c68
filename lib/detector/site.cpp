#include "lib/detector/site.hpp"

#include <array>

namespace knell::detector {
namespace {

constexpr double angle(double degrees, double minutes, double seconds) {
  return degrees + minutes / 60 + seconds / 3600;
}

// The figures are those of bilby 2.8.3, after LIGO-T980044-10 and JGW document 3824. ET, CE and
// NEMO have no site yet, so they stand where bilby puts them: at Virgo, Hanford and Gingin.
// clang-format off
constexpr std::array<Site, 9> kSites = {{
    {"H1", "aLIGO_O4_high", angle(46, 27, 18.528), -angle(119, 24, 27.5657), 142.554,
     {125.9994, -6.195e-4}, {215.9994, 1.25e-5}},
    {"L1", "aLIGO_O4_high", angle(30, 33, 46.4196), -angle(90, 46, 27.2654), -6.574,
     {197.7165, -3.121e-4}, {287.7165, -6.107e-4}},
    {"V1", "AdV", angle(43, 37, 53.0921), angle(10, 30, 16.1878), 51.884,
     {70.5674}, {160.5674}},
    {"K1", "KAGRA", angle(36, 24, 42.69722), angle(137, 18, 21.44171), 414.181,
     {90 - 60.39623489157727, 0.0031414}, {90 + 29.60357629670688, -0.0036270}},
    {"ET1", "ET-D", angle(43, 37, 53.0921), angle(10, 30, 16.1878), 51.884,
     {70.5674}, {130.5674}},
    {"ET2", "ET-D", 43.71612117398441, 10.545846732099742, 51.884,
     {310.5674}, {10.5674}},
    {"ET3", "ET-D", 43.6995817394892, 10.423700942619353, 51.884,
     {190.5674}, {250.5674}},
    {"CE", "CE", angle(46, 27, 18.528), -angle(119, 24, 27.5657), 142.554,
     {125.9994, -6.195e-4}, {215.994, 1.25e-5}},
    {"NEMO", "NEMO", -31.34, 115.91, 0,
     {2}, {125}},
}};
// clang-format on

}  // namespace

Span<const Site> sites() { return kSites; }

const Site* find_site(std::string_view name) {
  const auto* found = std::ranges::find(kSites, name, &Site::name);
  return found == kSites.end() ? nullptr : found;
}

}  // namespace knell::detector
