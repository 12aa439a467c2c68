#include "lib/galaxy/summation.hpp"

#include <numeric>

namespace knell::galaxy {
namespace {

constexpr size_t kPlanningChunk = 4096;
constexpr size_t kMaxGroups = 1024;

/// In place of a band.
constexpr BinBand kResolved = {0, 0};
constexpr BinBand kMisfit = {0, -1};

}  // namespace

Summation::Summation(Arena& arena, const Instrument& instrument, const Period& period)
    : instrument_(instrument),
      period_(period),
      entries_(arena.take_uninitialised<Entry>(kMaxBatchSize)),
      spare_(arena.take_uninitialised<Entry>(kMaxBatchSize)),
      groups_(arena.take<Group>(kMaxGroups)),
      sums_(arena.take_uninitialised<double>(kPartCount * Period::kMaxBandBins)),
      samples_(arena.take_uninitialised<Complex>(Period::kMaxBandBins)),
      transformed_(arena.take_uninitialised<Complex>(Period::kMaxBandBins)),
      bell_(arena.take_uninitialised<double>(Period::kMaxBandBins)) {}

Summation::Plan Summation::plan(Span<const Binary> batch, const SnrMeter& meter,
                                double snr_threshold, Executor& executor) {
  for_each_chunk(executor, batch.size(), kPlanningChunk, [&](size_t first, size_t count, size_t) {
    for (size_t i = first; i < first + count; ++i) {
      const BinBand band = meter.exceeds(batch[i], snr_threshold)
                               ? kResolved
                               : period_.band_of(instrument_, batch[i]).value_or(kMisfit);
      entries_[i] = {band, static_cast<std::uint32_t>(i)};
    }
  });

  Plan plan;
  entry_count_ = 0;
  for (const Entry entry : entries_.first(batch.size())) {
    if (entry.band == kMisfit) return {.misfit = entry.binary};
    if (entry.band == kResolved) continue;
    const auto [first_bin, bin_count] = entry.band;
    plan.bin_count =
        std::max<size_t>(plan.bin_count, std::max(first_bin + bin_count, 1 - first_bin));
    entries_[entry_count_++] = entry;
  }
  plan.resolved_count = batch.size() - entry_count_;
  sort_entries();
  return plan;
}

// A stable radix sort. Comparing would take as long as the sums themselves.
void Summation::sort_entries() {
  constexpr int kDigitBits = 11;
  for (int shift = 0; shift < Entry::kRankBits; shift += kDigitBits) {
    const auto digit = [&](Entry entry) { return (entry.rank() >> shift) % (1 << kDigitBits); };
    std::array<std::uint32_t, 1 << kDigitBits> places{};
    for (const Entry entry : entries_.first(entry_count_)) ++places[digit(entry)];
    if (std::ranges::max(places) == entry_count_) continue;
    std::exclusive_scan(places.begin(), places.end(), places.begin(), std::uint32_t{0});
    for (const Entry entry : entries_.first(entry_count_)) spare_[places[digit(entry)]++] = entry;
    std::swap(entries_, spare_);
  }
}

void Summation::add(Span<const Binary> batch, Executor& executor, Fourier& fourier,
                    Span<Coefficients> bins) {
  Span<const Entry> rest = entries_.first(entry_count_);
  while (!rest.empty()) {
    const Span<const Group> groups = take_groups(rest);
    executor.run(groups.size(), [&](size_t group, size_t) { sum(groups[group], batch); });
    // Bands overlap, so they are added in order.
    for (const Group& group : groups) transform(group, fourier, bins);
  }
}

Span<const Summation::Group> Summation::take_groups(Span<const Entry>& entries) {
  Span<double> room = sums_;
  size_t count = 0;
  while (!entries.empty() && count < groups_.size()) {
    const BinBand band = entries.front().band;
    const Rows<double> parts(room.data(), kPartCount, band.bin_count);
    if (parts.flat().size() > room.size()) break;
    size_t members = 1;
    while (members < entries.size() && entries[members].band == band) ++members;
    groups_[count++] = {entries.first(members), parts};
    entries.remove_prefix(members);
    room.remove_prefix(parts.flat().size());
  }
  return groups_.first(count);
}

void Summation::sum(const Group& group, Span<const Binary> batch) const {
  const BinBand band = group.entries.front().band;
  const Times times = {period_.start_s(), period_.length_s() / band.bin_count, group.parts.width()};
  const double cycles_per_step = static_cast<double>(band.first_bin) / band.bin_count;
  const auto binary_at = [&](size_t i) -> const Binary& { return batch[group.entries[i].binary]; };
  sum_channels(instrument_, binary_at, group.entries.size(), times, cycles_per_step, group.parts);
}

/// Over their count, as the transform needs it.
Span<const double> Summation::bell_at_times(size_t count) {
  if (count != bell_count_) {
    const auto total = static_cast<double>(count);
    for (size_t n = 0; n < count; ++n) {
      bell_[n] = Period::bell(static_cast<double>(n) / total) / total;
    }
    bell_count_ = count;
  }
  return bell_.first(count);
}

void Summation::transform(const Group& group, Fourier& fourier, Span<Coefficients> bins) {
  const auto [first_bin, count] = group.entries.front().band;
  const Span<const double> bell = bell_at_times(count);
  for (size_t channel = 0; channel < kPartCount / 2; ++channel) {
    for (size_t n = 0; n < bell.size(); ++n) {
      samples_[n] = bell[n] * Complex(group.parts[2 * channel][n], group.parts[2 * channel + 1][n]);
    }
    fourier.forward(samples_.first(count), transformed_.first(count));
    for (std::int32_t i = 0; i < count; ++i) {
      // Only the real part counts, so a negative frequency is a positive one conjugated.
      const std::int32_t bin = first_bin + i;
      bins[std::abs(bin)][channel] += bin < 0 ? std::conj(transformed_[i]) : transformed_[i];
    }
  }
}

}  // namespace knell::galaxy
