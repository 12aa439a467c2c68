#pragma once

#include "capi/io/case.hpp"

namespace knell::io {

/// From a table that is headed by the parameters' names. It may leave out those that are fixed.
knell_table read_points(const Case& analysis, const std::string& path);

}  // namespace knell::io
