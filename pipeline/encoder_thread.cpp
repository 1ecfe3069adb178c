#include "pipeline/encoder_thread.h"

#include "core/parallel.h"

namespace rdv {
namespace {

constexpr size_t kQueueItems = 256;

}  // namespace

EncoderThread::EncoderThread(const EncoderOptions& coding, const RuntimeOptions& resources, const PictureFormat& first,
                             size_t queuedPictures, FrameEncoder::Deliver deliver)
    : queue_(queuedPictures, kQueueItems) {
  std::future<void> ready = ready_.get_future();
  running_ = std::async(std::launch::async, [=, this, deliver = std::move(deliver)] {
    const QueueCloser closer(queue_);
    ThreadArena(resources.threads).run([&] {
      std::optional<FrameEncoder> encoder;
      try {
        device_ = encoder.emplace(coding, resources, first, std::nullopt).device();
      } catch (...) {
        return ready_.set_exception(std::current_exception());
      }
      ready_.set_value();
      run(*encoder, deliver);
    });
  });
  ready.get();
}

// A batch is what has queued up, so it grows exactly when the encoder is behind.
void EncoderThread::run(FrameEncoder& encoder, const FrameEncoder::Deliver& deliver) {
  std::vector<Item> batch;
  for (Item item; queue_.pop(item); batch.clear()) {
    do {
      batch.push_back(std::exchange(item, {}));
    } while (batch.size() < encoder.batchFrames() && queue_.popUntil(item, {}) == Queue<Item>::Popped::kItem);
    encoder.encode(batch, deliver);
  }
}

void EncoderThread::push(Item item) {
  if (queue_.push(item, item.track || item.unchanged() ? 0 : 1)) return;
  running_.get();
  throw Error(ErrorKind::kFailed, "the recording has been finished");
}

void EncoderThread::finish() {
  queue_.close();
  running_.get();
}

}  // namespace rdv
