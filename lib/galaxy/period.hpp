#pragma once

// How a foreground is held: as the Fourier series of its signal times a bell, over a period that is
// twice as long as the times that are wanted. The bell vanishes at the period's ends, so a binary
// reaches only the bins next to its own frequencies, and it is divided out again in the middle.

#include <cstdint>
#include <optional>

#include "lib/galaxy/response.hpp"

namespace knell::galaxy {

/// Consecutive bins, which as many samples over the period stand for. Bins may be negative.
struct BinBand {
  std::int32_t first_bin;
  std::int32_t bin_count;

  bool operator==(const BinBand&) const = default;
};

class Period {
 public:
  static constexpr std::int32_t kMaxBandBins = 1 << 16;
  static constexpr std::int32_t kMaxBins = 1 << 23;
  /// On each side of the times that are wanted, for filters to reach into.
  static constexpr double kMarginS = 2 * data::kDayS;

  /// Around these times.
  Period(double wanted_start_s, double wanted_duration_s)
      : length_s_(2 * (wanted_duration_s + 2 * kMarginS)),
        start_s_(wanted_start_s + (wanted_duration_s - length_s_) / 2) {}

  [[nodiscard]] double start_s() const { return start_s_; }
  [[nodiscard]] double length_s() const { return length_s_; }

  /// The bell at this share of the period.
  static double bell(double share);

  /// A band that holds the binary's signal, and that its neighbours in frequency get too. Nothing
  /// if that would be wider than kMaxBandBins, or would reach past kMaxBins.
  [[nodiscard]] std::optional<BinBand> band_of(const Instrument& instrument,
                                               const Binary& binary) const;

 private:
  double length_s_;
  double start_s_;
};

}  // namespace knell::galaxy
