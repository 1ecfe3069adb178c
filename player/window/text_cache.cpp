#include "player/window/text_cache.h"

#include <pango/pangocairo.h>

#include <algorithm>

#include "core/error.h"
#include "platform/text.h"

namespace rdv::player {
namespace {

constexpr int kMaxSide = 8192;  // of a text's texture, in pixels

template <class Object>
using Owned = std::unique_ptr<Object, void (*)(Object*)>;
template <class Object>
using OwnedGObject = std::unique_ptr<Object, void (*)(gpointer)>;

}  // namespace

class TextCache::Typesetter {
 public:
  Typesetter() {
    // Coloured edges would be wrong on a texture that is tinted and blended.
    const Owned<cairo_font_options_t> options(cairo_font_options_create(), cairo_font_options_destroy);
    cairo_font_options_set_antialias(options.get(), CAIRO_ANTIALIAS_GRAY);
    pango_cairo_context_set_font_options(context_.get(), options.get());
    // Digits of equal width keep a running time from jittering.
    const Owned<PangoAttrList> attributes(pango_attr_list_new(), pango_attr_list_unref);
    pango_attr_list_insert(attributes.get(), pango_attr_font_features_new("tnum"));
    pango_layout_set_attributes(layout_.get(), attributes.get());
    pango_layout_set_single_paragraph_mode(layout_.get(), TRUE);
    pango_layout_set_auto_dir(layout_.get(), FALSE);  // Right-to-left text starts at the left edge too.
    pango_layout_set_wrap(layout_.get(), PANGO_WRAP_WORD_CHAR);
  }

  TextImage render(const std::string& text, const TextStyle& style) {
    const Size size = layOut(text, style);
    const Owned<cairo_surface_t> surface(cairo_image_surface_create(CAIRO_FORMAT_ARGB32, size.width, size.height),
                                         cairo_surface_destroy);
    const Owned<cairo_t> cairo(cairo_create(surface.get()), cairo_destroy);
    cairo_set_source_rgb(cairo.get(), 1, 1, 1);
    pango_cairo_show_layout(cairo.get(), layout_.get());
    cairo_surface_flush(surface.get());
    const unsigned char* pixels = cairo_image_surface_get_data(surface.get());
    if (pixels == nullptr) throw Error(ErrorKind::kFailed, "cannot draw a text: out of memory");
    return {gl::makeTexture({GL_RGBA8, GL_BGRA, GL_UNSIGNED_INT_8_8_8_8_REV}, size.width, size.height, pixels), size};
  }

 private:
  Size layOut(const std::string& text, const TextStyle& style) {
    using enum TextStyle::Overflow;
    pango_font_description_set_absolute_size(font_.get(), style.fontPixels * PANGO_SCALE);
    pango_layout_set_font_description(layout_.get(), font_.get());
    pango_layout_set_width(layout_.get(), (style.maxWidth > 0 ? style.maxWidth : kMaxSide) * PANGO_SCALE);
    const PangoEllipsizeMode cut = style.overflow == kCutStart ? PANGO_ELLIPSIZE_START : PANGO_ELLIPSIZE_END;
    pango_layout_set_ellipsize(layout_.get(), style.overflow == kWrap ? PANGO_ELLIPSIZE_NONE : cut);
    pango_layout_set_text(layout_.get(), printable(text).c_str(), -1);
    Size size;
    pango_layout_get_pixel_size(layout_.get(), &size.width, &size.height);
    return {std::clamp(size.width, 1, kMaxSide), std::clamp(size.height, 1, kMaxSide)};
  }

  OwnedGObject<PangoContext> context_{pango_font_map_create_context(pango_cairo_font_map_get_default()),
                                      g_object_unref};
  OwnedGObject<PangoLayout> layout_{pango_layout_new(context_.get()), g_object_unref};
  Owned<PangoFontDescription> font_{pango_font_description_from_string("sans-serif"), pango_font_description_free};
};

TextCache::TextCache() : typesetter_(std::make_unique<Typesetter>()) {}
TextCache::~TextCache() = default;

const TextImage& TextCache::get(const std::string& text, const TextStyle& style) {
  const Images::key_type key(text, style);
  used_.insert(previous_.extract(key));
  const auto found = used_.find(key);
  return (found != used_.end() ? found : used_.emplace(key, typesetter_->render(text, style)).first)->second;
}

}  // namespace rdv::player
