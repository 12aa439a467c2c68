#pragma once

#include "capi/api/observatory.hpp"
#include "capi/boundary.hpp"
#include "capi/memory.hpp"
#include "lib/mbhb/observation.hpp"

namespace knell::capi {

/// Checked, and with its times filled in.
knell_tdi_layout complete(knell_tdi_layout layout, double reference_time_s);

template <class T>
Rows<T> channel_rows(Span<T> data, const knell_tdi_layout& layout) {
  const auto count = static_cast<size_t>(layout.channel_count);
  require(!data.empty() && data.size() % count == 0, "data has ", data.size(),
          " values; expected the same number, and at least one, for each of ", count, " channels");
  return {data.data(), count, data.size() / count};
}

template <class T>
std::array<Span<T>, 3> series_channels(Rows<T> rows) {
  return {rows[0], rows[1], rows.count() > 2 ? rows[2] : Span<T>()};
}

/// The caller's TDI data, made into the bins that a likelihood takes.
class TdiData {
 public:
  TdiData(const knell_observatory* observatory, const knell_tdi_layout* stated, const double* data,
          int64_t length);
  TdiData(const TdiData&) = delete;
  TdiData& operator=(const TdiData&) = delete;

  /// Its arrays are this object's or the caller's.
  [[nodiscard]] const mbhb::Observation& observation() const { return observation_; }
  [[nodiscard]] double start_time_s() const;

 private:
  void cut_spectrum(const knell_tdi_layout& layout, Span<const Complex> spectrum);
  void transform_series(const knell_tdi_layout& layout, Span<const double> samples);

  Vector<Complex> transformed_;
  Vector<double> psd_per_hz_;
  mbhb::Observation observation_;
};

}  // namespace knell::capi
