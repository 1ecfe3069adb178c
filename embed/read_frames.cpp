// The requests are divided into groups, each of one file and one key frame. A group that goes on where its reader last
// stopped is left to that reader's own decoder. The packets of the other groups are read first, and spare decoders then
// work through those groups side by side, one on each thread. A source's callback runs only on the calling thread.
//
// A group that fails there, whether from damage or from a lack of memory, goes to its reader's own decoder as well. So
// the errors are those of reading the frames one at a time.

#include "embed/read_frames.h"

#include <algorithm>
#include <atomic>
#include <set>
#include <utility>

#include "core/error_handling.h"
#include "core/runtime/parallel.h"
#include "embed/frame_reader.h"
#include "embed/require.h"
#include "gpu/runtime/device.h"

namespace rdv::embed {
namespace {

// The packets that are held at once take about this much. A group that takes over a quarter is decoded as it is read.
constexpr size_t kMaxHeldBytes = size_t{256} << 20;
constexpr size_t kMaxFilesReadAtOnce = 8;
// There are only as many spare decoders as leave each one room for this many pictures within one memory limit.
constexpr size_t kPicturesPerDecoder = 32;
// A GPU has eight hardware queues for all streams, so more decoders would wait for each other.
constexpr size_t kMaxDecodersOnGpu = 8;
// A GPU gets one decoder for this much memory. Each holds about 1.5 GB at 1080p, which leaves most to the caller.
constexpr size_t kGpuMemoryPerDecoder = size_t{8} << 30;
constexpr size_t kSpareFramesOnGpu = 80;
// A GPU decoder is given short groups together, up to this many packets, so that it reads their symbols side by side.
constexpr size_t kPacketsPerGpuCall = 1024;

using Group = RequestGroup;
using Groups = std::span<Group* const>;

// Returns the device that holds the frames' planes.
CudaIndex deviceOfAll(std::span<const FrameRequest> requests) {
  const CudaIndex device = requests.front().destination->device;
  for (const FrameRequest& request : requests) {
    inFile(request.reader->name(), [&] {
      require(request.destination->device == device, "the frames do not all lie in the same kind of memory");
    });
  }
  return device;
}

// Removes and returns the longest prefix whose requests all pass the test.
template <class Test>
SortedRequests takeWhile(SortedRequests& requests, const Test& test) {
  const SortedRequests taken(requests.begin(), std::ranges::find_if_not(requests, test));
  requests = requests.subspan(taken.size());
  return taken;
}

std::vector<Group> divideIntoGroups(SortedRequests requests, CudaIndex frameDevice) {
  std::vector<Group> groups;
  while (!requests.empty()) {
    FrameReader& reader = *requests.front().reader;
    SortedRequests ofCodec = takeWhile(requests, [&, first = requests.front().number](const FrameRequest& one) {
      return one.reader == &reader && reader.codecOf(one.number) == reader.codecOf(first);
    });
    const DecoderPlacement placement = inFile(reader.name(), [&] { return reader.placementFor(ofCodec, frameDevice); });
    while (!ofCodec.empty()) {
      const KeyPoint& key = reader.keyFor(ofCodec.front().number);
      groups.push_back(
          {takeWhile(ofCodec, [&](const FrameRequest& one) { return reader.keyFor(one.number) == key; }), placement});
    }
  }
  return groups;
}

// Returns how many spare decoders may work on these groups at once.
size_t maxSpareDecoders(Groups groups) {
  auto count = static_cast<size_t>(threadCount());
  for (const Group* group : groups) {
    const size_t pictureBytes = group->reader().describeFrame(group->requests.front().number).format.bytes();
    count = std::min(count, group->placement.maxMemory / (kPicturesPerDecoder * pictureBytes));
  }
  std::set<int> devices;
  for (const Group* group : groups) {
    if (group->placement.device) devices.insert(*group->placement.device);
  }
  for (const int device : devices)
    count = std::min({count, kMaxDecodersOnGpu, gpu::memoryBytesOf(device) / kGpuMemoryPerDecoder});
  return std::max<size_t>(count, 1);
}

// Returns the longest prefix of the groups, up to `limit`, in which no reader occurs twice.
Groups prefixOfDistinctReaders(Groups groups, size_t limit) {
  size_t count = 1;
  const auto isNew = [&](const Group* next) {
    return std::ranges::none_of(groups.first(count),
                                [&](const Group* group) { return &group->reader() == &next->reader(); });
  };
  while (count < std::min(limit, groups.size()) && isNew(groups[count])) ++count;
  return groups.first(count);
}

// Reads the packets of as many groups as may be held, and returns how many that were. If all sources allow it, several
// readers read at once.
size_t gatherPackets(Groups groups) {
  const bool anyThread =
      std::ranges::all_of(groups, [](const Group* group) { return group->reader().source().anyThread; });
  size_t count = 0;
  for (size_t held = 0; count < groups.size() && held < kMaxHeldBytes;) {
    const Groups round = prefixOfDistinctReaders(groups.subspan(count), anyThread ? kMaxFilesReadAtOnce : 1);
    const auto gather = [&](size_t i) {
      Group& group = *round[i];
      group.packets =
          inFile(group.reader().name(), [&] { return group.reader().gather(group.requests, kMaxHeldBytes / 4); });
    };
    if (round.size() == 1) {
      gather(0);
    } else {
      parallelFor(round.size(), gather);
    }
    for (const Group* group : round) held += group->packets ? group->packets->heldBytes() : 0;
    count += round.size();
  }
  return count;
}

// Sorts the groups, which come reader by reader, so that the first of every reader precede the second, and so on.
std::vector<Group*> interleaveReaders(Groups groups) {
  std::vector<std::pair<size_t, size_t>> order;  // a group's rank within its reader, and its index
  order.reserve(groups.size());
  for (size_t i = 0; i < groups.size(); ++i) {
    order.emplace_back(i > 0 && &groups[i]->reader() == &groups[i - 1]->reader() ? order.back().first + 1 : 0, i);
  }
  std::ranges::sort(order);
  std::vector<Group*> sorted;
  sorted.reserve(order.size());
  for (const auto& [rank, index] : order) sorted.push_back(groups[index]);
  return sorted;
}

// Returns whether a decoder can take the second group in the same call as the first.
bool canFollow(const Group& first, const Group& second) {
  return first.packets && second.packets && first.placement == second.placement &&
         first.packets->codec == second.packets->codec && first.packets->video->format == second.packets->video->format;
}

// Returns the groups for each call of a decoder. It leaves out those whose packets were not gathered.
std::vector<Groups> divideIntoCalls(Groups groups) {
  std::vector<Groups> calls;
  size_t packets = 0;
  for (size_t i = 0; i < groups.size(); ++i) {
    const Group& group = *groups[i];
    if (!group.packets) continue;
    if (i > 0 && group.placement.device && packets < kPacketsPerGpuCall && canFollow(*groups[i - 1], group)) {
      calls.back() = {calls.back().data(), calls.back().size() + 1};
    } else {
      calls.push_back(groups.subspan(i, 1));
      packets = 0;
    }
    packets += group.packets->entries.size();
  }
  return calls;
}

// Each decoder gets its readers' memory limit divided by `shares`, which is 1 if there is a reader for each decoder.
void decodeSideBySide(std::span<const Groups> calls, size_t decoders, size_t shares, SpareDecoders& spares,
                      const ReadOptions& options) {
  std::atomic<size_t> next = 0;
  parallelFor(std::min(decoders, calls.size()), [&](size_t /*decoder*/) {
    for (size_t index = next++; index < calls.size(); index = next++) {
      DecoderPlacement placement = calls[index].front()->placement;
      placement.maxMemory /= shares;
      placement.framesOnGpu = kSpareFramesOnGpu;
      placement.sharesGpu = decoders > 1;
      try {
        options.checkInterruption();
        std::unique_ptr<SpareDecoder> decoder = spares.take(placement);
        decoder->read(calls[index]);
        spares.giveBack(std::move(decoder));
      } catch (const Error&) {
        return;
      } catch (const std::bad_alloc&) {
        return;
      }
    }
  });
}

// Makes all the groups' readers share one set of spare decoders, and returns it.
SpareDecoders& shareSpareDecoders(Groups groups) {
  const auto holder =
      std::ranges::find_if(groups, [](const Group* group) { return group->reader().spares() != nullptr; });
  const auto spares = holder == groups.end() ? std::make_shared<SpareDecoders>() : (*holder)->reader().spares();
  for (const Group* group : groups) group->reader().spares() = spares;
  return *spares;
}

void readScatteredGroups(Groups groups, const ReadOptions& options) {
  if (groups.size() < (options.temporaryReaders ? 1 : 2)) return;
  const size_t decoders = maxSpareDecoders(groups);
  size_t readers = 1;
  for (size_t i = 1; i < groups.size(); ++i) readers += &groups[i]->reader() == &groups[i - 1]->reader() ? 0 : 1;
  // On the CPU, one spare decoder gains nothing over a reader's own, except that it serves many readers.
  if (decoders == 1 && readers == 1 && !options.temporaryReaders && !groups.front()->placement.device) return;
  SpareDecoders& spares = shareSpareDecoders(groups);
  const std::vector<Group*> interleaved = interleaveReaders(groups);
  for (groups = interleaved; !groups.empty();) {
    const size_t count = gatherPackets(groups);
    decodeSideBySide(divideIntoCalls(groups.first(count)), decoders, readers < decoders ? decoders : 1, spares,
                     options);
    for (Group* group : groups.first(count)) group->packets.reset();
    groups = groups.subspan(count);
  }
}

}  // namespace

void readFrames(std::vector<FrameRequest> requests, const ReadOptions& options) {
  if (requests.empty()) return;
  const RuntimeScope scope(requests.front().reader->runtime());
  const CudaIndex frameDevice = deviceOfAll(requests);
  std::ranges::sort(requests, {}, [](const FrameRequest& one) {
    return std::pair(reinterpret_cast<uintptr_t>(one.reader), one.number);
  });

  std::vector<Group> groups = divideIntoGroups(requests, frameDevice);
  std::vector<Group*> scattered;
  for (Group& group : groups) {
    if (!group.reader().goesOnAt(group.requests.front().number)) scattered.push_back(&group);
  }
  readScatteredGroups(scattered, options);
  for (const Group& group : groups) {
    options.checkInterruption();
    if (!group.filled) inFile(group.reader().name(), [&] { group.reader().read(group.requests, group.placement); });
    group.reader().noteRead(group.requests.back().number);
  }
}

}  // namespace rdv::embed
