// The in and out points and the rectangle that the user has chosen, and the edits that they allow.
#pragma once

#include <optional>
#include <string>

#include "player/edit/edit.h"
#include "stream/playback/frame_table.h"

namespace rdv::player {

// The boundary between two frames at which the selected stretch starts or ends.
struct EditPoint {
  int64_t frame = 0;  // the first or the last frame that is selected
  Nanoseconds time = 0;
  std::string text;  // the time, with all the digits that rdvenc needs; it is empty for the end of the recording
};

struct EditSelection {
  std::optional<EditPoint> in;
  std::optional<EditPoint> out;
  std::optional<Region> region;  // in the pixels of the stored picture

  [[nodiscard]] bool hasRange() const { return in || out; }
  [[nodiscard]] bool empty() const { return !hasRange() && !region; }
  [[nodiscard]] bool allows(EditKind kind) const {
    return kind == EditKind::kCut || kind == EditKind::kKeep ? hasRange() : region.has_value();
  }

  // Both make the frame part of the selection, and drop the other point if that lies on the wrong side. `timeBase` is
  // that of the recording's first frame. `setOut` returns false if the table does not yet tell where the frame ends.
  void setIn(const FramePosition& position, Rational timeBase);
  bool setOut(const FramePosition& position, Rational timeBase, const FrameTable& frameTable);

  // Returns the edit of the file, with an output beside it whose name is free. The selection must allow it.
  [[nodiscard]] Edit toEdit(EditKind kind, const std::string& file) const;
  // Returns a text such as "In 0:01.200 (frame 36)   Out 0:02.000 (after frame 59)   300x40+500+320".
  [[nodiscard]] std::string text() const;
};

}  // namespace rdv::player
