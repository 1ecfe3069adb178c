#include "media/tracks/packet_spool.h"

#include <utility>

#include "platform/files/temporary_file.h"

namespace rdv {
namespace {

constexpr size_t kMaxHeadBytes = size_t{4} << 20;

size_t memoryUsedBy(const TrackPacket& packet) { return sizeof packet + packet.data.size(); }

void check(bool succeeded) {
  if (!succeeded) throw systemError("keep sound or subtitles in a temporary file", errno);
}

// Writes or reads a packet, depending on what `transfer(pointer, size)` does. Only this process reads the file, so the
// fields are stored as they lie in memory.
template <class Transfer>
void transferPacket(TrackPacket& packet, const Transfer& transfer) {
  const auto field = [&](auto& value) { transfer(&value, sizeof value); };
  const auto resize = [&](auto& list) {
    size_t size = list.size();
    field(size);
    list.resize(size);
  };
  const auto bytes = [&](auto& list) {
    resize(list);
    if (!list.empty()) transfer(list.data(), list.size());
  };
  field(packet.track);
  field(packet.pts);
  field(packet.dts);
  field(packet.duration);
  field(packet.key);
  field(packet.discard);
  bytes(packet.data);
  resize(packet.sideData);
  for (auto& [name, value] : packet.sideData) {
    bytes(name);
    bytes(value);
  }
}

}  // namespace

void PacketSpool::push(TrackPacket packet) {
  if (packetsInFile_ == 0 && headBytes_ < kMaxHeadBytes) {
    headBytes_ += memoryUsedBy(packet);
    head_.push_back(std::move(packet));
    return;
  }
  if (!file_) {
    std::FILE* file = fdopen(fcntl(makeTemporaryFile().get(), F_DUPFD_CLOEXEC, 0), "w+");
    check(file != nullptr);
    file_.reset(file, std::fclose);
  }
  transferPacket(packet, [&](const void* data, size_t size) { check(std::fwrite(data, size, 1, file_.get()) == 1); });
  ++packetsInFile_;
}

TrackPacket PacketSpool::pop() {
  TrackPacket packet = std::move(head_.front());
  head_.pop_front();
  headBytes_ -= memoryUsedBy(packet);
  if (head_.empty() && packetsInFile_ > 0) refill();
  return packet;
}

// Moves the oldest packets of the file into memory, and closes the file once it has been read to its end.
void PacketSpool::refill() {
  check(std::fseek(file_.get(), readPosition_, SEEK_SET) == 0);
  for (; packetsInFile_ > 0 && headBytes_ < kMaxHeadBytes; --packetsInFile_) {
    TrackPacket& packet = head_.emplace_back();
    transferPacket(packet, [&](void* data, size_t size) { check(std::fread(data, size, 1, file_.get()) == 1); });
    headBytes_ += memoryUsedBy(packet);
  }
  readPosition_ = std::ftell(file_.get());
  check(std::fseek(file_.get(), 0, SEEK_END) == 0);
  if (packetsInFile_ > 0) return;
  file_.reset();
  readPosition_ = 0;
}

}  // namespace rdv
