#pragma once

#include "capi/io/campaign/study.hpp"

namespace knell::io {

struct Collected {
  size_t missing_count = 0;
  size_t used_count = 0;
  std::string report;  ///< For people to read. Empty if nothing was written.
};

/// Writes fits.csv and statistics.json from the folder's journals, a record at a time.
Collected collect_table(const Study& study, const std::string& folder, bool allow_missing);

}  // namespace knell::io
