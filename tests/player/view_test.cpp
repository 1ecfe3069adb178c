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
