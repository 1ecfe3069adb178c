#include "tests/support/layouts.h"

#include <algorithm>
#include <stdexcept>

namespace rdv::test {
namespace {

std::vector<PixelLayout> makeLayouts() {
  using enum Role;
  using P = PlaneLayout;
  const P bgra = P::of({{kBlue, 8}, {kGreen, 8}, {kRed, 8}, {kAlpha, 8}});
  const P luma = P::of({{kLuma, 8}});
  const P chroma = P::of({{kCb, 8}, {kCr, 8}}, 1, 1);
  P palette = bgra;
  palette.palette = true;
  return {
      {"bgr0", {P::of({{kBlue, 8}, {kGreen, 8}, {kRed, 8}, {kPadding, 8}})}},
      {"bgra", {bgra}},
      {"gray", {luma}},
      {"yuv420p", {luma, chroma}},
      {"yuva420p", {P::of({{kLuma, 8}, {kAlpha, 8}}), chroma}},
      {"yuv444p", {P::of({{kCb, 8}, {kLuma, 8}, {kCr, 8}, {kPadding, 8}})}},
      {"pal8", {P::of({{kIndex, 8}}), palette}},
      {"rgb565le", {P::of({{kBlue, 5}, {kGreen, 6}, {kRed, 5}})}},
      {"x2rgb10le", {P::of({{kBlue, 10}, {kGreen, 10}, {kRed, 10}, {kPadding, 2}})}},
      {"yuv420p10le",
       {P::of({{kLuma, 10}, {kPadding, 6}}), P::of({{kCb, 10}, {kPadding, 6}, {kCr, 10}, {kPadding, 6}}, 1, 1)}},
      {"rgb48le", {P::of({{kBlue, 16}, {kGreen, 16}}), P::of({{kRed, 16}})}},
  };
}

}  // namespace

const std::vector<PixelLayout>& sampleLayouts() {
  static const std::vector<PixelLayout> layouts = makeLayouts();
  return layouts;
}

const PixelLayout& layoutNamed(std::string_view name) {
  const auto found = std::ranges::find(sampleLayouts(), name, &PixelLayout::name);
  if (found == sampleLayouts().end()) throw std::invalid_argument("no sample layout of that name");
  return *found;
}

}  // namespace rdv::test
