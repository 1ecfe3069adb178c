// Fuzzes the container's reader. Each input is read twice: as a file, and as a list of chunk bodies that are given
// right checksums, since few mutations would otherwise reach the parsers.

#include <algorithm>
#include <cstdlib>

#include "container/format/bodies.h"
#include "container/format/chunk.h"
#include "container/reader.h"

namespace rdv::container {
namespace {

// Returns the value with which a sync chunk seeds the next checksum, or 0 if its body is damaged.
uint32_t syncLink(Bytes sync) {
  try {
    return parseSync(sync).link;
  } catch (const Error&) {
    return 0;
  }
}

// Builds a file with right checksums. Each record is a byte for the chunk's type, a byte for its length, and its body.
FieldWriter buildFile(Bytes records) {
  FieldWriter file;
  file.raw(kSignature);
  uint32_t link = 0;
  while (records.size() >= 2) {
    const ChunkType type{records[0]};
    const Bytes body = records.subspan(2, std::min<size_t>(records[1], records.size() - 2));
    const uint32_t check = appendChunk(file, type, body, {}, link);
    if (isVideo(type)) link = check;
    if (type == ChunkType::kSync) link = syncLink(body);
    records = records.subspan(2 + body.size());
  }
  return file;
}

// Reads to the end, and aborts if frame numbers do not rise or a packet is larger than the format allows.
void readRest(Reader& reader) {
  int64_t last = -1;
  while (const std::optional<Record> record = reader.next()) {
    const auto* frame = std::get_if<StoredFrame>(&*record);
    if (frame == nullptr) continue;
    if (frame->number <= last || frame->packet.data.size() > maxPacketBytes(reader.video().format.bytes()))
      std::abort();
    last = frame->number;
  }
}

void exercise(Bytes file, Tolerance tolerance) {
  try {
    MemorySource source(file);
    Reader reader(source, tolerance);
    const Index index = reader.summarise().index;
    readRest(reader);
    if (index.keys.empty()) return;
    reader.seek(index.keyForSeconds(index.duration() / 2), index.keyForFrame(0));
    readRest(reader);
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch): the one right way to fail
  }
}

}  // namespace
}  // namespace rdv::container

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using rdv::Tolerance;
  const rdv::container::FieldWriter file = rdv::container::buildFile({data, size});
  rdv::container::exercise({data, size}, Tolerance::kSalvage);
  for (const Tolerance tolerance : {Tolerance::kStrict, Tolerance::kSalvage, Tolerance::kFollow}) {
    rdv::container::exercise(file.bytes(), tolerance);
  }
  return 0;
}
