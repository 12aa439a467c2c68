#pragma once

#include <vector>

#include "capi/api/observatory.hpp"
#include "lib/mbhb/observation.hpp"

namespace knell::capi {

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

  std::vector<Complex> transformed_;
  std::vector<double> psd_per_hz_;
  mbhb::Observation observation_;
};

}  // namespace knell::capi
