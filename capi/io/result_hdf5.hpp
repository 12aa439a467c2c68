#pragma once

#include "capi/io/result.hpp"

namespace knell::io {

/// The bytes of an HDF5 file with a group or dataset for each member of `document`, and the
/// posterior. They are made in memory, and hold no time stamp.
std::string hdf5_image(const Json& document, Span<const Column> posterior);

}  // namespace knell::io
