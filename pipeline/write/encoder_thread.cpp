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
      thread_(queuedPictures, kQueueItems,
              [this, sink = std::move(sink)](Queue<StreamItem>& queue) { encode(queue, sink); }) {}

void EncoderThread::push(StreamItem item) {
  const size_t pictures = item.hasNewPicture() ? 1 : 0;
  waitingPictures_ += pictures;
  thread_.push(item, pictures);
}

void EncoderThread::encode(Queue<StreamItem>& queue, const StreamEncoder::BatchSink& sink) {
  for (std::vector<StreamItem> batch; queue.popBatch(batch, encoder_.batchFrames());) {
    for (StreamItem& item : batch) {
      // Repeats and sound cost the encoder nothing, so they are no reason to hurry.
      item.hurried = item.hasNewPicture() && --waitingPictures_ > 0;
      hurriedPictures_ += item.hurried ? 1 : 0;
    }
    encoder_.encode(batch, sink);
  }
}

}  // namespace rdv
