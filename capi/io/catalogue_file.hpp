#pragma once

#include <absl/functional/function_ref.h>
#include <absl/status/status.h>

#include <string>

#include "lib/base/span.hpp"

namespace knell::io {

/// Takes rows of galaxy::Binary, all inside its domain.
using UseBinaries = absl::FunctionRef<void(Span<const double>)>;

/// Reads a catalogue of Galactic binaries (docs/foreground.md) a part at a time, in constant
/// memory. An error is InvalidArgument, and may come after some parts have been used.
absl::Status read_catalogue(const std::string& path, UseBinaries use);

}  // namespace knell::io
