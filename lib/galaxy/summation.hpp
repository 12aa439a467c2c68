#pragma once

// Sums batches of binaries into the bins of a Period. Binaries that share a band are summed at that
// band's few times, and transformed together.

#include "lib/base/arena.hpp"
#include "lib/base/executor.hpp"
#include "lib/base/result.hpp"
#include "lib/galaxy/period.hpp"
#include "lib/galaxy/snr.hpp"
#include "lib/math/fourier.hpp"

namespace knell::galaxy {

/// One bin of X, Y and Z. Bin k stands for Re(c exp(2 pi i k share)), at a share of the period.
using Coefficients = std::array<Complex, 3>;

class Summation {
 public:
  static constexpr size_t kMaxBatchSize = size_t{1} << 18;

  Summation(Arena& arena, const Instrument& instrument, const Period& period);

  struct Plan {
    size_t resolved_count = 0;
    size_t bin_count = 0;  ///< That the rest reach.
    /// The first binary that Period::band_of has no band for. The batch cannot then be added.
    std::optional<size_t> misfit;
  };

  /// Leaves out the binaries whose SNR is over the threshold, and sorts the rest into bands.
  Plan plan(Span<const Binary> batch, const SnrMeter& meter, double snr_threshold,
            Executor& executor);

  /// Adds the batch that was last planned to at least as many bins as its plan asked for.
  void add(Span<const Binary> batch, Executor& executor, Fourier& fourier, Span<Coefficients> bins);

 private:
  struct Entry {
    BinBand band;
    std::uint32_t binary;

    static constexpr int kRankBits = 41;
    static_assert((Period::kMaxBandBins + 1ULL) * 2 * Period::kMaxBins < 1ULL << kRankBits);

    /// By the band's width, and then its place.
    [[nodiscard]] std::uint64_t rank() const {
      return (std::int64_t{2} * band.bin_count + 1) * Period::kMaxBins + band.first_bin;
    }
  };

  /// The binaries of one band, and their sum.
  struct Group {
    Span<const Entry> entries;
    Rows<double> parts;
  };

  void sort_entries();
  /// As many groups from the front of `entries` as there is room to sum at once.
  Span<const Group> take_groups(Span<const Entry>& entries);
  void sum(const Group& group, Span<const Binary> batch) const;
  void transform(const Group& group, Fourier& fourier, Span<Coefficients> bins);
  Span<const double> bell_at_times(size_t count);

  Instrument instrument_;
  Period period_;
  Span<Entry> entries_, spare_;
  size_t entry_count_ = 0;
  Span<Group> groups_;
  Span<double> sums_;
  Span<Complex> samples_, transformed_;
  Span<double> bell_;
  size_t bell_count_ = 0;
};

}  // namespace knell::galaxy
