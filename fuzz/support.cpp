#include "fuzz/support.hpp"

#include <unistd.h>

#include <charconv>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <fstream>

namespace knell::fuzz {

namespace fs = std::filesystem;

namespace {

struct ScratchFolder {
  ScratchFolder() {
    // In memory if it can be, since knell waits for each file to reach the disk.
    const fs::path parent = access("/dev/shm", W_OK) == 0 ? "/dev/shm" : fs::temp_directory_path();
    path = parent / "knell-fuzz-XXXXXX";
    expect(mkdtemp(path.data()) != nullptr, "a scratch folder can be made");
  }
  ~ScratchFolder() {
    std::error_code ignored;
    fs::remove_all(path, ignored);
  }

  std::string path;
};

template <class T>
T parse_start(std::string_view text) {
  T value = 0;
  std::from_chars(text.data(), text.data() + text.size(), value);
  return value;
}

}  // namespace

void expect(bool condition, std::string_view what) {
  if (condition) return;
  std::fprintf(stderr, "expected that %.*s\n", static_cast<int>(what.size()), what.data());
  std::abort();
}

std::string fault_of(knell_status status, const knell_error& error) {
  const std::string message(error.message, strnlen(error.message, KNELL_MESSAGE_SIZE));
  const bool is_short_of_memory =
      status == KNELL_OUT_OF_MEMORY && message.find("the workspace has") == std::string::npos;
  const bool is_sound = status >= KNELL_OK && status < KNELL_INTERNAL_ERROR &&
                        !is_short_of_memory && message.size() < KNELL_MESSAGE_SIZE &&
                        message.empty() == (status == KNELL_OK);
  return is_sound ? "" : "status " + std::to_string(status) + ": " + message;
}

bool succeeded(knell_status status, const knell_error& error) {
  const std::string fault = fault_of(status, error);
  expect(fault.empty(), "the input gets the blame, but there is " + fault);
  return status == KNELL_OK;
}

InScratchFolder::InScratchFolder() : before_(fs::current_path()) {
  static const ScratchFolder folder;
  fs::current_path(folder.path);
  fs::remove_all("out");
  fs::create_directory("out");
}

InScratchFolder::~InScratchFolder() {
  std::error_code ignored;
  fs::current_path(before_, ignored);
}

void write_file(const std::string& path, std::string_view bytes) {
  std::ofstream(path, std::ios::binary) << bytes;
}

bool stays_in_folder(std::string_view text) {
  for (const std::string_view way_out : {"/", "..", "\\u", "\\U", "\\x"}) {
    if (text.find(way_out) != std::string_view::npos) return false;
  }
  return true;
}

std::pair<std::string_view, std::string_view> cut(std::string_view text, char separator) {
  const size_t at = text.find(separator);
  if (at == std::string_view::npos) return {text, ""};
  return {text.substr(0, at), text.substr(at + 1)};
}

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  while (!text.empty()) {
    const auto [part, rest] = cut(text, separator);
    if (!part.empty()) parts.push_back(part);
    text = rest;
  }
  return parts;
}

double number_in(std::string_view text) { return parse_start<double>(text); }

std::uint64_t count_in(std::string_view text) { return parse_start<std::uint64_t>(text); }

}  // namespace knell::fuzz
