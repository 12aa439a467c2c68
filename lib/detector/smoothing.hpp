#pragma once

#include <algorithm>

#include "lib/base/span.hpp"

namespace knell::detector {

/// The mean of `psd` about the bin k, with `shares` as the weights at 0, 1, ... bins on each side.
/// The end bins stand for those beyond them.
inline double smoothed_at(Span<const double> psd, Span<const double> shares, size_t k) {
  double total = shares[0] * psd[k];
  double total_share = shares[0];
  for (size_t j = 1; j < shares.size(); ++j) {
    total += shares[j] * (psd[k - std::min(j, k)] + psd[std::min(k + j, psd.size() - 1)]);
    total_share += 2 * shares[j];
  }
  return total / total_share;
}

}  // namespace knell::detector
