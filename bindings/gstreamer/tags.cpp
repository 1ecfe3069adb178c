#include "bindings/gstreamer/tags.h"

#include <gst/tag/tag.h>

#include <algorithm>
#include <string>

namespace rdv::gst {

// FFmpeg's names for the usual tags are those of Vorbis comments.
Owned<GstTagList> toTagList(const Tags& tags) {
  auto list = own(gst_tag_list_new_empty());
  for (const auto& [name, value] : tags) {
    const auto key = own(g_utf8_make_valid(name.c_str(), -1));
    const auto text = own(g_utf8_make_valid(value.c_str(), -1));
    if (*key == 0 || *text == 0) continue;
    const char* shortLanguage = name == "language" ? gst_tag_get_language_code_iso_639_1(text.get()) : nullptr;
    gst_vorbis_tag_add(list.get(), g_strdelimit(key.get(), "=", '_'), shortLanguage ? shortLanguage : text.get());
  }
  return list;
}

Owned<GstToc> toToc(const std::vector<Chapter>& chapters, Nanoseconds origin) {
  Owned<GstToc> toc;
  GstTocEntry* edition = nullptr;
  int count = 0;
  for (const Chapter& chapter : sortedByStart(chapters)) {
    const Nanoseconds start = std::max<Nanoseconds>(toNanoseconds(chapter.start, chapter.timeBase) - origin, 0);
    const Nanoseconds end = toNanoseconds(chapter.end, chapter.timeBase) - origin;
    if (end < start) continue;
    if (!toc) {
      toc = own(gst_toc_new(GST_TOC_SCOPE_GLOBAL));
      edition = gst_toc_entry_new(GST_TOC_ENTRY_TYPE_EDITION, "edition");
      gst_toc_append_entry(toc.get(), edition);
    }
    GstTocEntry* entry = gst_toc_entry_new(GST_TOC_ENTRY_TYPE_CHAPTER, ("chapter" + std::to_string(++count)).c_str());
    gst_toc_entry_append_sub_entry(edition, entry);
    gst_toc_entry_set_start_stop_times(entry, start, end);
    gst_toc_entry_set_tags(entry, toTagList(chapter.tags).release());
  }
  return toc;
}

}  // namespace rdv::gst
