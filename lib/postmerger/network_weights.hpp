#pragma once

namespace knell::postmerger {
struct NetworkWeights {};
}  // namespace knell::postmerger
