#include "pipeline/edit/group_copier.h"

#include <algorithm>
#include <utility>

#include "core/error_handling.h"
#include "platform/text.h"

namespace rdv {
namespace {

constexpr size_t kQueuedBytes = size_t{8} << 20;
constexpr size_t kQueuedBatches = 2;

// A frame that is not wanted is read only because wanted frames depend on it, so it starts a run to encode. That run
// lasts until a key frame is wanted.
bool endsRun(const PacketBatch::Entry& entry, bool copying) {
  if (entry.track) return false;
  return copying ? !entry.wanted : entry.wanted && entry.frame.kind == FrameKind::kKey;
}

}  // namespace

GroupCopier::GroupCopier(const std::string& path, const InputOptions& options, const Context& context)
    : Input(path, context.interruption),
      name_(inputName(path)),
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

bool GroupCopier::nextCopied(PacketBatch& batch) { return takeEntries(true, batch); }

std::optional<CodecId> GroupCopier::codecToEncode() const {
  return started_ && !ended_ ? std::optional(current_.codec) : std::nullopt;
}

const VideoDescription& GroupCopier::firstVideo() const {
  return codecToEncode() ? *current_.video : input_.firstVideo();
}

std::optional<double> GroupCopier::expectedFrames() const {
  if (!codecToEncode() || !selectedFrames_) return selectedFrames_;
  const Index& index = input_.summary()->index;
  const int64_t first = current_.entries[next_].frame.number;
  const auto nextKey = std::ranges::upper_bound(index.keys, first, {}, &KeyPoint::frame);
  const int64_t end = nextKey == index.keys.end() ? index.frames : nextKey->frame;
  return std::min(*selectedFrames_, static_cast<double>(end - first));
}

void GroupCopier::read(Consumer& consumer) {
  DeviceChooser chooser(runtimeOptions_, expectedContent());
  BatchDecoder decoder({.maxMemory = runtimeOptions_.maxMemory, .makeDecoder = chooser.decoders()});
  try {
    for (PacketBatch batch; takeEntries(false, batch);) inFile(name_, [&] { decoder.decode(batch, consumer); });
  } catch (...) {
    if (!std::exchange(ended_, true)) {
      batches_.close();
      ignoringBadData([this] { reading_.wait(); });
    }
    throw;
  }
}

}  // namespace rdv
