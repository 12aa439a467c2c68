#pragma once

#include <absl/status/statusor.h>

#include <string>
#include <vector>

#include "lib/base/span.hpp"

namespace knell::io {

/// A and E on the bins (first_bin + i) / duration_s.
struct TdiSpectrumFile {
  double duration_s = 0;  ///< The roundest that the frequencies' digits allow.
  size_t first_bin = 0;   ///< 1 or more.
  std::vector<Complex> a_per_hz;
  std::vector<Complex> e_per_hz;
};

/// Reads frequency, and the real and imaginary parts of A and E or of X, Y and Z.
absl::StatusOr<TdiSpectrumFile> read_tdi_spectrum_file(const std::string& path);

}  // namespace knell::io
