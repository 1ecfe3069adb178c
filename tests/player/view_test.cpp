#include "player/draw/view.h"

#include <gtest/gtest.h>

namespace rdv::player {
namespace {

View viewOf(const VideoDescription& video, Size window) {
  View view;
  view.setWindow(window);
  view.setVideo(video);
  return view;
}

TEST(View, FitsWithAspectAndRotationButOneToOneHasNoAspect) {
  VideoDescription video{.format = {320, 200}, .pixelAspect = {5, 6}};
  EXPECT_EQ(viewOf(video, {1000, 480}).rect(), (Rect{180, 0, 640, 480}));
  video.displayMatrix = {0, -65536, 0, 65536, 0, 0, 0, 0, 1 << 30};
  View view = viewOf(video, {480, 1000});
  EXPECT_EQ(view.rect(), (Rect{0, 180, 480, 640}));
  view.oneToOne({});
  EXPECT_EQ(view.rect(), (Rect{140, 340, 200, 320}));
}

TEST(View, ADraggedRectangleHoldsTheStoredPixelsUnderItAtAnyZoomAspectAndOrientation) {
  for (const auto& [a, b, c, d] : std::initializer_list<std::array<int, 4>>{{1, 0, 0, 1},
                                                                            {-1, 0, 0, 1},
                                                                            {1, 0, 0, -1},
                                                                            {-1, 0, 0, -1},
                                                                            {0, 1, 1, 0},
                                                                            {0, -1, 1, 0},
                                                                            {0, 1, -1, 0},
                                                                            {0, -1, -1, 0}}) {
    for (const int steps : {-3, 0, 4}) {
      VideoDescription video{.format = {320, 200}, .pixelAspect = {4, 3}};
      video.displayMatrix = {a * 65536, b * 65536, 0, c * 65536, d * 65536, 0, 0, 0, 1 << 30};
      View view = viewOf(video, {500, 400});
      view.zoom(steps, {200, 180});
      view.pan({13, -7});
      const Region region = view.pixelsBetween(view.storedAt({269, 180}), view.storedAt({230, 209}));
      const Rect dragged{230, 180, 40, 30};
      for (int y = 0; y < 200; ++y) {
        for (int x = 0; x < 320; ++x) {
          if (dragged.contains(view.windowAt(x, y).value_or(Point{}))) {
            ASSERT_FALSE(isEmpty(intersection(region, {x, y, 1, 1})));
          }
        }
      }
      // It is larger by less than a stored pixel on each side.
      EXPECT_LE(view.windowRect(region).width, dragged.width + 2 * view.scale() * 4 / 3 + 1);
      EXPECT_LE(view.windowRect(region).height, dragged.height + 2 * view.scale() * 4 / 3 + 1);
    }
  }
}

TEST(View, FindsAStoredPixelInTheWindowInEveryOrientation) {
  // A pixel at (x, y) shows at (a x + c y, b x + d y). The window is twice as large as the picture.
  struct Case {
    int a, b, c, d;
    Point expected;
  };
  for (const auto& [a, b, c, d, expected] :
       {Case{1, 0, 0, 1, {21, 41}}, Case{-1, 0, 0, 1, {619, 41}}, Case{1, 0, 0, -1, {21, 359}},
        Case{-1, 0, 0, -1, {619, 359}}, Case{0, 1, 1, 0, {41, 21}}, Case{0, -1, 1, 0, {41, 619}},
        Case{0, 1, -1, 0, {359, 21}}, Case{0, -1, -1, 0, {359, 619}}}) {
    VideoDescription video{.format = {320, 200}};
    video.displayMatrix = {a * 65536, b * 65536, 0, c * 65536, d * 65536, 0, 0, 0, 1 << 30};
    const View view = viewOf(video, a != 0 ? Size{640, 400} : Size{400, 640});
    const Point place = view.windowAt(10, 20).value_or(Point{});
    EXPECT_NEAR(place.x, expected.x, 1e-6);
    EXPECT_NEAR(place.y, expected.y, 1e-6);
    EXPECT_TRUE(view.windowAt(319, 199));
    EXPECT_FALSE(view.windowAt(320, 0) || view.windowAt(0, 200) || view.windowAt(-1, 0));
  }
}

TEST(View, ZoomsByWholeNumbersAroundThePointer) {
  View view = viewOf({.format = {1920, 1080}}, {1280, 720});
  const Point pointer{300, 500};
  for (const double scale : {0.75, 1.0, 2.0, 3.0}) {
    const Point before = view.pictureAt(pointer);
    view.zoom(1, pointer);
    EXPECT_EQ(view.scale(), scale);
    EXPECT_NEAR(view.pictureAt(pointer).x, before.x, 1);
    EXPECT_NEAR(view.pictureAt(pointer).y, before.y, 1);
  }
  view.zoom(-100, pointer);
  EXPECT_EQ(view.scale(), 1.0 / 16);
}

TEST(View, PansAsFarAsTheEdgesAndComesBackAtOnce) {
  View view = viewOf({.format = {1000, 100}}, {400, 400});
  view.oneToOne({200, 200});
  view.pan({5000, 30});
  EXPECT_EQ(view.rect(), (Rect{0, 150, 1000, 100}));
  view.pan({-7, 0});
  EXPECT_EQ(view.rect().x, -7);
}

}  // namespace
}  // namespace rdv::player
