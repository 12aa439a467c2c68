#include "lib/base/arena.hpp"

#include <gmock/gmock.h>

#include "tests/support/workspace.hpp"

namespace knell {
namespace {

struct Parts {
  Span<double> values;
  Span<Span<float>> per_worker;

  explicit Parts(Arena& arena)
      : values(arena.take<double>(5)),
        per_worker(arena.take_each(3, [&] { return arena.take<float>(100); })) {}
};

size_t parts_size() {
  return Arena::measure([](Arena& arena) { Parts{arena}; });
}

TEST(Arena, MeasuredSizeSufficesAtAnyAlignment) {
  std::vector<std::byte> block(parts_size() + Arena::kAlignment, std::byte{0xFF});
  for (size_t offset = 0; offset < Arena::kAlignment; ++offset) {
    Arena arena(absl::MakeSpan(block).subspan(offset, parts_size()));
    const Parts parts(arena);
    ASSERT_FALSE(arena.exhausted());
    EXPECT_EQ(reinterpret_cast<std::uintptr_t>(parts.values.data()) % Arena::kAlignment, 0U);
    EXPECT_THAT(parts.per_worker[2], ::testing::Each(0.0F));
    EXPECT_GE(parts.per_worker[1].begin(), parts.per_worker[0].end());
    fill(parts.per_worker[2], 1.0F);
  }
}

TEST(Arena, TooSmallABlockIsReported) {
  for (const size_t size : {size_t{0}, size_t{100}, parts_size() - 2 * Arena::kAlignment}) {
    testing::Workspace workspace(size);
    const Parts parts(workspace.arena());
    EXPECT_TRUE(workspace.arena().exhausted());
    EXPECT_TRUE(parts.per_worker.empty());
  }
}

TEST(Arena, ACopyIsAScope) {
  testing::Workspace workspace(256);
  Arena scope = workspace.arena();
  EXPECT_EQ(scope.take<double>(8).data(), workspace.arena().take<double>(8).data());
}

}  // namespace
}  // namespace knell
