#pragma once

#include "capi/api/network.hpp"
#include "lib/postmerger/gate.hpp"

namespace knell::capi {

/// A network's data as a post-merger likelihood takes them: gated, if they hold an inspiral or the
/// network says so. Every detector must have data, and the network must outlive this.
class GatedData {
 public:
  explicit GatedData(const knell_network& network);
  GatedData(const GatedData&) = delete;
  GatedData& operator=(const GatedData&) = delete;

  [[nodiscard]] Span<const detector::Observation> observations() const { return observations_; }
  /// One for each detector, or none.
  [[nodiscard]] Span<const postmerger::Gate> gates() const { return gates_; }
  [[nodiscard]] const knell_gate& summary() const { return summary_; }

 private:
  void add_gate(const knell_network& network, size_t index, double inspiral_snr);

  Vector<detector::Observation> observations_;
  Vector<postmerger::Gate> gates_;
  Vector<Complex> spectra_;
  Vector<double> modes_;
  knell_gate summary_{};
};

}  // namespace knell::capi
