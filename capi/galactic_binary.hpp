#pragma once

#include <optional>
#include <string>

#include "capi/text.hpp"
#include "lib/galaxy/binary.hpp"

namespace knell::capi {

/// What is wrong with a Galactic binary's row, if anything.
inline std::optional<std::string> fault_of_binary(Span<const double> binary) {
  const size_t k = first_outside(galaxy::kDomain, binary);
  if (k == galaxy::kColumnCount) return std::nullopt;
  constexpr std::array<std::string_view, 4> kUnits = {" (strain)", " Hz", " Hz/s", " radians"};
  return concat(galaxy::kColumnNames[k], " is ", binary[k], "; expected ",
                galaxy::kDomain[k].minimum, " to ", galaxy::kDomain[k].maximum,
                kUnits[std::min(k, kUnits.size() - 1)]);
}

}  // namespace knell::capi
