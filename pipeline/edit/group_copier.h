#pragma once

#include <optional>
#include <string>
#include <vector>

#include "pipeline/read/rdv_input.h"
#include "platform/threads/queue.h"
#include "platform/threads/worker_thread.h"

// Cuts an .rdv file with as little encoding as possible, which editors call smart rendering. A packet depends only on
// the earlier packets of its group, and holds nothing of later ones. A selected frame can therefore be copied if its
// key frame is selected too, even where the cut ends inside the group. Only the frames between the start of the cut and
// the next key frame must be decoded and encoded again. The same holds from each gap and each masked frame on, unless a
// gap drops nothing but repeats.
//
// Copied packets are checked by their chunks' checksums, as in a join, and are not decoded. They keep their digests, so
// the copy decodes to exactly what the source does.
namespace rdv {

// Reads a part of an .rdv file as runs of packets to copy and runs of frames to encode, in the order of the file:
//
//   while (copier.nextCopied(batch)) write(batch);
//   if (copier.codecToEncode()) copier.read(encoder);  // and then from the top
//
// It is an Input so that ReadAhead can deliver the frames, but each `read` ends with its run.
class GroupCopier final : public Input {
 public:
  // The path must name a regular file, and the selection must be contiguous.
  GroupCopier(const std::string& path, const InputOptions& options, const Context& context);
  ~GroupCopier() override { batches_.close(); }

  // Returns whether all frames of the file have this codec.
  [[nodiscard]] bool hasOnly(CodecId codec) const;

  // Fills the batch with frames and track packets to copy. Returns false if frames must be encoded first, and at the
  // end. If the input is damaged, it gives all that came before the damage and then throws.
  bool nextCopied(PacketBatch& batch);
  // Once `nextCopied` has returned false, this returns the codec of the frames to encode, or nothing at the end.
  [[nodiscard]] std::optional<CodecId> codecToEncode() const;
  // Decodes those frames, and delivers them with the track packets among them.
  void read(Consumer& consumer) override;

  // While there are frames to encode, these two describe them alone.
  [[nodiscard]] const VideoDescription& firstVideo() const override {
    return codecToEncode() ? runVideo_ : input_.firstVideo();
  }
  [[nodiscard]] std::optional<double> expectedFrames() const override;

  [[nodiscard]] const Metadata& metadata() const override { return input_.metadata(); }
  [[nodiscard]] std::optional<std::string> lossyCodec() const override { return std::nullopt; }
  std::vector<std::string> takeWarnings() override { return input_.takeWarnings(); }
  std::vector<std::string> takeNotes() override { return input_.takeNotes(); }
  [[nodiscard]] Origin storedOrigin() const override { return input_.storedOrigin(); }
  [[nodiscard]] bool leavesOutAudio() const override { return input_.leavesOutAudio(); }
  [[nodiscard]] std::string endText() const override { return input_.endText(); }

 private:
  // Moves entries into `batch`, as far as the end of the current run or of the batch that was read. Returns false if
  // there are none.
  bool takeEntries(bool toCopy, PacketBatch& batch);
  // Makes `current_` hold an entry that has not been taken, and returns false at the end.
  bool fetch();
  [[nodiscard]] bool endsRun(const PacketBatch::Entry& entry, bool copying) const;
  // Decodes the frames of a group that have been copied, since the frame with this number depends on them.
  void decodeCopiedFrames(int64_t number, BatchDecoder& decoder, Consumer& consumer) const;

  std::string path_;
  std::string name_;
  PictureEdit edit_;
  VideoDescription runVideo_;  // of the frames to encode
  RuntimeOptions runtimeOptions_;
  RdvInput input_;
  std::optional<double> selectedFrames_;
  Queue<PacketBatch> batches_;
  PacketBatch current_;
  size_t next_ = 0;  // the first entry of `current_` that has not been taken
  bool started_ = false;
  bool ended_ = false;
  WorkerThread reading_;
};

}  // namespace rdv
