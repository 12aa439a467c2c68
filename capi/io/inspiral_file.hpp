#pragma once

#include "capi/io/posterior_file.hpp"

namespace knell::io {

struct InspiralFile {
  std::vector<double> draws;  ///< As knell_inspiral_create takes them.
  bool has_redshift = true;   ///< If not, it is taken to be 0.
};

/// A `redshift` that is not NaN overrides the file's.
InspiralFile read_inspiral_file(const std::string& path, std::optional<std::string> label,
                                double redshift);

}  // namespace knell::io
