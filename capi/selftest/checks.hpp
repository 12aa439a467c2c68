#pragma once

#include <string_view>

#include "capi/selftest/hasher.hpp"

namespace knell::selftest {

struct Check {
  std::string_view name;
  void (*compute)(const knell_pool* pool, Hasher& hasher);
};

/// From the simplest on, so that the first to differ is nearest to the cause.
Span<const Check> checks();

}  // namespace knell::selftest
