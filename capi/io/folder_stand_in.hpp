#pragma once

#include <filesystem>
#include <optional>

#include "capi/io/files.hpp"

namespace knell::io {

/// Makes several renames in a folder appear at once. A twin, which has hard links to the folder's
/// files, takes its name while they are done. After a kill the twin is the folder, as it was
/// before.
///
/// It does nothing where that cannot be done cheaply and safely: for the working folder, one that
/// has subfolders or thousands of files, and on file systems that cannot exchange names, such as
/// NFS.
class FolderStandIn {
 public:
  explicit FolderStandIn(const std::string& folder);
  FolderStandIn(const FolderStandIn&) = delete;
  FolderStandIn& operator=(const FolderStandIn&) = delete;
  /// Removes whichever of the two is hidden.
  ~FolderStandIn();

  /// Gives the real folder its name back.
  void step_down();

 private:
  [[nodiscard]] bool make_twin();
  [[nodiscard]] bool exchange() const;
  void remove_hidden() const;

  std::filesystem::path folder_, hidden_;
  /// Both are locked, so that no other writer takes the hidden one for litter.
  Descriptor real_;
  std::optional<Descriptor> twin_;
  bool owns_hidden_ = false;
  bool stands_in_ = false;
};

}  // namespace knell::io
