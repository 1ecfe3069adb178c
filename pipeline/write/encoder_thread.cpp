#include "pipeline/write/encoder_thread.h"

#include <utility>

namespace rdv {
namespace {

constexpr size_t kQueueItems = 256;

}  // namespace

EncoderThread::EncoderThread(const EncoderOptions& options, const RuntimeOptions& runtimeOptions,
                             const PictureFormat& first, size_t queuedPictures, StreamEncoder::BatchSink sink)
    : chooser_(runtimeOptions, std::nullopt),
      encoder_(options, first, chooser_.encoders()),
      firstDevice_(chooser_.device()),
      thread_(queuedPictures, kQueueItems, [this, sink = std::move(sink)](Queue<StreamItem>& queue) {
        for (std::vector<StreamItem> batch; queue.popBatch(batch, encoder_.batchFrames());)
          encoder_.encode(batch, sink);
      }) {}

}  // namespace rdv
