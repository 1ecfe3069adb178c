#include "stream/picture_pool.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <deque>
#include <random>

namespace rdv::test {
namespace {

void paint(const MutablePictureView& picture, const Region& region, int value) {
  for (int y = region.y; y < region.y + region.height; ++y)
    std::fill_n(picture.row(0, y) + region.x, region.width, value);
}

// The pool is used as screen capture uses it, by a consumer that holds between none and six pictures.
TEST(PicturePool, ALentPictureHasAllEarlierChangesAndHeldOnesStayAsTheyAre) {
  const PictureFormat format{300, 200, {.name = "gray", .planes = {PlaneLayout::of({{Role::kLuma, 8}})}}};
  std::mt19937 random(1);
  const auto below = [&](int limit) { return static_cast<int>(random() % limit); };
  const auto randomRegion = [&] {
    return intersection({below(300), below(200), 1 + below(300), 1 + below(200)}, wholePicture(format));
  };
  int allocated = 0;
  PicturePool pool([&](const PictureFormat& /*format*/) {
    ++allocated;
    return Picture(format);
  });
  Picture screen(format);
  std::deque<std::pair<std::shared_ptr<Picture>, Picture>> held;  // each with what it should show
  for (int i = 1; i < 250; ++i) {
    const Region read = i == 1 ? wholePicture(format) : randomRegion();
    const Region drawn = intersection(randomRegion(), randomRegion());
    const std::shared_ptr<Picture> picture = pool.lendExcept(format, {&read, 1});
    pool.noteChange(drawn);
    for (const Region& region : {read, drawn}) {
      paint(picture->mutableView(), region, i);
      paint(screen.mutableView(), region, i);
    }
    copyPixels(format, screen.view(), held.emplace_back(picture, Picture(format)).second.mutableView());
    for (const auto& [actual, expected] : held) ASSERT_TRUE(samePixels(format, actual->view(), expected.view())) << i;
    while (std::ssize(held) > i % 7) held.pop_front();
  }
  EXPECT_EQ(allocated, 7);
}

}  // namespace
}  // namespace rdv::test
