#include "pipeline/edit/group_copier.h"

#include <algorithm>
#include <utility>

#include "core/error_handling.h"
#include "pipeline/edit/picture_editor.h"
#include "platform/text.h"

namespace rdv {
namespace {

constexpr size_t kQueuedBytes = size_t{8} << 20;
constexpr size_t kQueuedBatches = 2;

}  // namespace

GroupCopier::GroupCopier(const std::string& path, const InputOptions& options, const Context& context)
    : Input(path, context.interruption),
      path_(path),
      name_(inputName(path)),
      edit_(options.picture),
      runtimeOptions_(context.runtimeOptions),
      input_(path, options, PixelMode::kListed, context),
      selectedFrames_(input_.expectedFrames()),
      batches_(kQueuedBytes, kQueuedBatches) {}

bool GroupCopier::hasOnly(CodecId codec) const {
  return std::ranges::all_of(input_.summary()->index.spans,
                             [&](const FormatSpan& span) { return span.codec == codec; });
}

bool GroupCopier::fetch() {
  if (!std::exchange(started_, true)) {
    reading_.start(
        [this](const std::stop_token& /*stop*/) {
          input_.readCoded([this](PacketBatch& batch) { return batches_.push(batch, batch.bytes); });
        },
        [this] { batches_.close(); });
  }
  while (!ended_ && next_ == current_.entries.size()) {
    next_ = 0;
    ended_ = !batches_.pop(current_);
    if (ended_) reading_.wait();
  }
  return !ended_;
}

// A frame that is not wanted is read only because wanted frames depend on it, so it starts a run to encode, as an
// edited picture does. That run lasts until a key frame is wanted as it is.
bool GroupCopier::endsRun(const PacketBatch::Entry& entry, bool copying) const {
  if (entry.track) return false;
  const bool untouched = entry.wanted && !entry.frame.masks && !edit_.crop;
  return copying ? !untouched : untouched && entry.frame.kind == FrameKind::kKey;
}

bool GroupCopier::takeEntries(bool toCopy, PacketBatch& batch) {
  batch.clear();
  if (!fetch()) return false;
  batch.codec = current_.codec;
  for (; next_ < current_.entries.size() && !endsRun(current_.entries[next_], toCopy); ++next_) {
    PacketBatch::Entry& entry = current_.entries[next_];
    if (entry.track) {
      batch.add(std::move(*entry.track));
    } else {
      batch.add(entry.frame, current_.packetOf(entry)).wanted = entry.wanted;
    }
  }
  return !batch.entries.empty();
}

bool GroupCopier::nextCopied(PacketBatch& batch) {
  if (takeEntries(true, batch)) return true;
  if (codecToEncode()) runVideo_ = edit_.applyTo(*current_.video);
  return false;
}

std::optional<CodecId> GroupCopier::codecToEncode() const {
  return started_ && !ended_ ? std::optional(current_.codec) : std::nullopt;
}

std::optional<double> GroupCopier::expectedFrames() const {
  if (!codecToEncode() || !selectedFrames_) return selectedFrames_;
  const Index& index = input_.summary()->index;
  const int64_t first = current_.entries[next_].frame.number;
  const auto nextKey = std::ranges::upper_bound(index.keys, first, {}, &KeyPoint::frame);
  const int64_t end = nextKey == index.keys.end() || !edit_.empty() ? index.frames : nextKey->frame;
  return std::min(*selectedFrames_, static_cast<double>(end - first));
}

void GroupCopier::decodeCopiedFrames(int64_t number, BatchDecoder& decoder, Consumer& consumer) const {
  const std::unique_ptr<ByteSource> source = openRdvSource(path_);
  Demuxer demuxer(*source, Tolerance::kStrict);
  const KeyPoint& key = input_.summary()->index.keyForFrame(number);
  demuxer.reader().seek(key);
  PacketBatch batch;
  for (int64_t next = key.frame; next < number; ++next) {
    const CodedFrame coded = demuxer.skipTo(next).value();
    batch.codec = coded.codec;
    if (coded.packet.kind != FrameKind::kRepeat) batch.add(coded.frame, coded.packet).wanted = false;
    if (batch.entries.empty() || (batch.heldBytes() < kQueuedBytes && next + 1 < number)) continue;
    decoder.decode(batch, consumer);
    batch.clear();
  }
}

void GroupCopier::read(Consumer& consumer) {
  PictureEditor editor(edit_, consumer);
  DeviceChooser chooser(runtimeOptions_, expectedContent());
  BatchDecoder decoder({.maxMemory = runtimeOptions_.maxMemory, .makeDecoder = chooser.decoders()});
  try {
    inFile(name_, [&] { decodeCopiedFrames(current_.entries[next_].frame.number, decoder, editor); });
    for (PacketBatch batch; takeEntries(false, batch);) inFile(name_, [&] { decoder.decode(batch, editor); });
  } catch (...) {
    if (!std::exchange(ended_, true)) {
      batches_.close();
      ignoringBadData([this] { reading_.wait(); });
    }
    throw;
  }
}

}  // namespace rdv
