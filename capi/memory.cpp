#include "capi/memory.hpp"

#include <mutex>
#include <utility>

#include "capi/boundary.hpp"

namespace knell::capi {
namespace {

constexpr size_t kAlignment = alignof(std::max_align_t);

class Workspace;

/// Precedes each allocation.
struct alignas(kAlignment) Tag {
  Workspace* workspace = nullptr;  ///< Null on the heap.
  Tag* below = nullptr;
  bool is_released = false;
};

/// A stack, which stands at the start of its own buffer. Memory is free again once all that was
/// taken after it is released too. Offsets count from the buffer's start.
class alignas(kAlignment) Workspace {
 public:
  explicit Workspace(Span<std::byte> buffer) : buffer_(buffer), used_(offset_of(this + 1)) {}

  Tag* take(size_t size) {
    const std::lock_guard lock(mutex_);
    const size_t needed = used_ + sizeof(Tag) + round_up(size, kAlignment);
    if (needed > buffer_.size()) {
      throw Failure(KNELL_OUT_OF_MEMORY, concat("the workspace has ", buffer_.size(),
                                                " bytes; this call needs at least ", needed));
    }
    top_ = new (buffer_.data() + used_) Tag{this, top_};
    used_ = needed;
    peak_ = std::max(peak_, used_);
    return top_;
  }

  void give_back(Tag* tag) {
    const std::lock_guard lock(mutex_);
    tag->is_released = true;
    for (; top_ != nullptr && top_->is_released; top_ = top_->below) used_ = offset_of(top_);
  }

  /// Returns the peak.
  size_t require_empty() {
    const std::lock_guard lock(mutex_);
    if (top_ == nullptr) return std::max(peak_, used_);
    throw Failure(KNELL_WRONG_STATE, "a handle that uses the workspace has not been freed");
  }

 private:
  size_t offset_of(const void* address) const {
    return static_cast<const std::byte*>(address) - buffer_.data();
  }

  Span<std::byte> buffer_;
  size_t used_;
  size_t peak_ = 0;
  Tag* top_ = nullptr;
  std::mutex mutex_;
};

thread_local Workspace* current = nullptr;

}  // namespace

void* allocate(size_t size) {
  if (size > PTRDIFF_MAX) throw std::bad_alloc();
  if (current != nullptr) return current->take(size) + 1;
  Tag* const tag = new (::operator new(sizeof(Tag) + size)) Tag;
  return tag + 1;
}

void release(void* memory) noexcept {
  if (memory == nullptr) return;
  Tag* const tag = static_cast<Tag*>(memory) - 1;
  tag->workspace != nullptr ? tag->workspace->give_back(tag) : ::operator delete(tag);
}

void begin_workspace(Span<std::byte> buffer) {
  if (current != nullptr) throw Failure(KNELL_WRONG_STATE, "this thread has a workspace already");
  void* start = buffer.data();
  size_t room = buffer.size();
  require(std::align(kAlignment, sizeof(Workspace), start, room) != nullptr, "the workspace has ",
          buffer.size(), " bytes; expected at least ", sizeof(Workspace) + kAlignment);
  current = new (start) Workspace(buffer);
}

size_t end_workspace() {
  if (current == nullptr) throw Failure(KNELL_WRONG_STATE, "this thread has no workspace");
  const size_t peak = current->require_empty();
  std::destroy_at(std::exchange(current, nullptr));
  return peak;
}

}  // namespace knell::capi
