#pragma once

#include <chrono>
#include <condition_variable>
#include <functional>
#include <mutex>
#include <optional>
#include <vector>

#include "jobs/record/group_transcoder.h"
#include "net/server.h"
#include "platform/threads/worker_thread.h"
#include "stream/packet_batch.h"

// Stands between RecordingSession and the network server, and provides the key frames that live viewers need.
namespace rdv {

// Serves a recording to its viewers without letting them inflate its file.
//
// A viewer that joins or falls behind needs a key frame. If the screen has been busy, one more key frame adds little to
// the file, so the recorder is asked for it and the viewers get the recorder's own packets. If the screen has been
// quiet, a key frame may be larger than all the rest. Then the feed decodes the current picture and encodes a second
// stream for the viewers, which is cheap because little changes. The recording's next key frame ends that stream.
class ViewerFeed {
 public:
  // Listens at once, and throws ErrorKind::kFailed if it cannot. `askForKey` asks the recorder for a key frame, and
  // is called on the feed's own thread. The packets of tracks beyond those of `metadata` are not served.
  ViewerFeed(const net::Address& address, const Metadata& metadata, std::function<void()> askForKey);

  [[nodiscard]] const net::Address& address() const { return server_.address(); }
  // Copies the batch, and never waits for the viewers.
  void send(const PacketBatch& batch);

 private:
  using Clock = std::chrono::steady_clock;

  void noteKeyRequest();
  void run(const std::stop_token& stop);
  // Returns whether the batch has a frame.
  bool forward(const PacketBatch& batch);
  void provideKey();
  void askRecorder();
  void transcode(bool key);
  void sendFrame(const Packet& packet);

  std::function<void()> askForKey_;
  size_t trackCount_;

  // The mutex protects this group.
  std::mutex mutex_;
  std::condition_variable_any woken_;
  std::vector<PacketBatch> inbox_;
  size_t inboxBytes_ = 0;
  bool overflowed_ = false;  // whether batches were dropped because the feed's thread fell too far behind
  bool keyRequested_ = false;

  enum class Route : uint8_t {
    kDirect,       // Viewers get the recorder's packets.
    kTranscoded,   // They get the second stream.
    kAwaitingKey,  // They get no frames until the recording's next key frame.
  };

  // These belong to the feed's thread.
  Route route_ = Route::kAwaitingKey;
  GroupTranscoder transcoder_;
  net::LiveFrame frame_;  // describes the newest frame, without its packet
  bool keyNeeded_ = false;
  bool recorderAsked_ = true;  // The first frame is a key frame anyway.
  Clock::time_point nextKey_;  // the earliest time for another key frame of the second stream

  net::Server server_;
  WorkerThread thread_;
};

}  // namespace rdv
