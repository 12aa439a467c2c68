#pragma once

#include <string>
#include <string_view>

namespace knell::fuzz {

/// Writes a sound HDF5 file of any structure, so that our readers are fuzzed, and not libhdf5's.
/// A line that makes no sense is passed over. The others are:
///
///   dataset PATH TYPE SHAPE VALUE...
///   attribute PATH NAME TYPE SHAPE VALUE...
///   link PATH TARGET
///
/// TYPE is f8, f4, i8, u1, text or long-text (of variable length), or fields: t:f8,X:f4.
/// SHAPE is scalar, null or extents: 64x4. A large dataset is left unwritten, and so reads as 0.
/// The values take turns to fill the cells. Each is START, or START:STEP to change with each turn,
/// or START:STEP:NOISE. Text is the first value as it stands.
void write_hdf5(const std::string& path, std::string_view description);

}  // namespace knell::fuzz
