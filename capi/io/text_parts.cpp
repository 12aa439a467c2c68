#include "capi/io/text_parts.hpp"

#include <cerrno>

#include "capi/io/text_cells.hpp"

namespace knell::io {
namespace {

constexpr size_t kPartBytes = size_t{1} << 20;

std::string describe_binary(std::string_view bytes) {
  if (bytes.starts_with("\x1f\x8b")) return "it is compressed; unpack it with gunzip";
  if (bytes.starts_with("IGWD")) return "it is a GWF frame file; expected HDF5 or text";
  return "it is binary or UTF-16; expected UTF-8 text or HDF5";
}

}  // namespace

absl::StatusOr<std::string> TextParts::next() {
  std::string text = std::move(unfinished_line_);
  const size_t carried = text.size();
  text.resize(carried + kPartBytes);
  file_.read(text.data() + carried, kPartBytes);
  if (file_.fail() && !at_end()) return unreadable(std::generic_category().message(errno));
  text.resize(carried + file_.gcount());
  if (text.find('\0') != std::string::npos) return unreadable(describe_binary(text));
  const size_t whole = at_end() ? text.size() : text.rfind(Lines(text).terminator()) + 1;
  if (whole == 0 && !at_end()) return unreadable("it has a line of over 1 MiB");
  unfinished_line_ = text.substr(whole);
  text.resize(whole);
  return text;
}

absl::Status TextParts::unreadable(const std::string& why) const {
  return absl::InvalidArgumentError(path_ + ": cannot be read: " + why);
}

}  // namespace knell::io
