#include "net/server.h"

#include <arpa/inet.h>
#include <gmock/gmock.h>
#include <poll.h>

#include <atomic>
#include <future>
#include <thread>

#include "container/reader.h"
#include "net/client.h"
#include "platform/files/file_io.h"
#include "tests/support/layouts.h"

// Tests the server and the client together, over loopback.
namespace rdv::net {
namespace {

using namespace std::chrono_literals;
using testing::HasSubstr;

class ServerTest : public testing::Test {
 protected:
  void start(const ServerLimits& limits = {}) {
    server.emplace(
        Address{}, Metadata{}, [this] { keyWanted_ = true; }, limits);
  }

  // Sends a frame every 2 ms, with a key frame whenever one was asked for. A frame's digest and time are both its
  // number.
  void sendFrames(int frames, size_t bytes) {
    const std::vector<uint8_t> data(bytes);
    for (const int64_t end = nextFrame + frames; nextFrame < end; ++nextFrame) {
      const FrameKind kind = keyWanted_.exchange(false) ? FrameKind::kKey : FrameKind::kDelta;
      server->send({CodecId::kScreen, video_, {kind, static_cast<uint64_t>(nextFrame), data}, {nextFrame, 1}});
      std::this_thread::sleep_for(2ms);
    }
  }

  // Reads a stream to its end and returns the times of its frames. It checks that only a key frame follows a gap.
  static std::vector<int64_t> readFrameTimes(const Descriptor& socket) {
    FileSource source(socket.get());
    Reader reader(source);
    std::vector<int64_t> times;
    while (const std::optional<Record> record = reader.next()) {
      const auto& frame = std::get<StoredFrame>(*record);
      EXPECT_TRUE(frame.packet.kind == FrameKind::kKey || frame.time.pts == times.back() + 1);
      times.push_back(frame.time.pts);
    }
    return times;
  }

  // Opens a TCP connection without sending the greeting.
  [[nodiscard]] Descriptor connectWithoutGreeting() const {
    Descriptor client(socket(AF_INET, SOCK_STREAM, 0), "make a socket");
    const sockaddr_in endpoint{AF_INET, htons(server->address().port), {htonl(INADDR_LOOPBACK)}};
    EXPECT_EQ(connect(client.get(), reinterpret_cast<const sockaddr*>(&endpoint), sizeof endpoint), 0);
    return client;
  }

  // Returns whether the server closes the connection before it has been silent for ten seconds. Its data is discarded.
  static bool isClosedByServer(const Descriptor& client) {
    std::vector<char> bytes(1 << 20);
    for (pollfd state{client.get(), POLLIN}; poll(&state, 1, 10'000) > 0;) {
      if (recv(client.get(), bytes.data(), bytes.size(), 0) <= 0) return true;
    }
    return false;
  }

 public:
  std::optional<Server> server;
  int64_t nextFrame = 0;

 private:
  std::atomic<bool> keyWanted_ = true;
  std::shared_ptr<const VideoDescription> video_ =
      std::make_shared<VideoDescription>(VideoDescription{{64, 64, test::layoutNamed("bgr0")}});
};

TEST(Address, ParsesWhatItPrints) {
  for (const std::string text : {"tcp://127.0.0.1:7000/ab12", "tcp://[::1]:1/x", "tcp://lab:65535/t"}) {
    EXPECT_EQ(parseAddress(text).text(), text);
  }
  for (const char* text : {"tcp://lab:7000", "tcp://lab:7000/", "tcp://lab/t", "tcp://:7/t", "tcp://lab:65536/t"}) {
    EXPECT_THROW(parseAddress(text), Error) << text;
  }
  EXPECT_EQ(parseListenAddress("7000").host, "127.0.0.1");
  EXPECT_EQ(parseListenAddress("0.0.0.0:7000").host, "0.0.0.0");
}

TEST_F(ServerTest, LateViewersStartWithAKeyFrameAndGetAllTheRest) {
  start();
  sendFrames(10, 100);
  std::vector<std::future<std::vector<int64_t>>> viewers;
  viewers.reserve(40);
  for (int i = 0; i < 40; ++i)
    viewers.push_back(std::async(std::launch::async, readFrameTimes, connectTo(server->address())));
  sendFrames(100, 100);
  server.reset();
  for (auto& viewer : viewers) {
    const std::vector<int64_t> times = viewer.get();
    EXPECT_THAT(times.front(), testing::AllOf(testing::Ge(10), testing::Lt(60)));
    EXPECT_EQ(times.size(), nextFrame - times.front());
  }
}

TEST_F(ServerTest, ASlowViewerSkipsAheadAndAnotherLosesNothing) {
  start();
  Descriptor slow = connectTo(server->address());
  auto fast = std::async(std::launch::async, readFrameTimes, connectTo(server->address()));
  sendFrames(500, 50'000);
  auto late = std::async(std::launch::async, readFrameTimes, std::move(slow));
  sendFrames(500, 100);
  server.reset();
  const std::vector<int64_t> times = late.get();
  EXPECT_LT(times.size(), 800);
  EXPECT_EQ(times.back(), nextFrame - 1);
  EXPECT_GT(fast.get().size(), 900);
}

TEST_F(ServerTest, AViewerLearnsThatTheRecordingEndedBeforeItsFirstFrame) {
  start();
  const Descriptor client = connectTo(server->address());
  server.reset();
  EXPECT_THAT([&] { awaitStream(client); }, testing::ThrowsMessage<Error>(HasSubstr("ended before it sent a frame")));
}

TEST_F(ServerTest, AStalledViewerIsDropped) {
  start({.stallTimeout = 100ms});
  const Descriptor stalled = connectTo(server->address());
  sendFrames(400, 100'000);
  EXPECT_TRUE(isClosedByServer(stalled));
}

TEST_F(ServerTest, AViewerNeedsTheToken) {
  start();
  Address address = server->address();
  EXPECT_THAT(address.token, testing::MatchesRegex("[0-9a-f]{32}"));
  EXPECT_NE(address.token, Server({}, {}, {}).address().token);
  for (const std::string& token : {address.token.substr(1), address.token + "0", std::string(32, 'x')}) {
    address.token = token;
    EXPECT_THAT([&] { connectTo(address); }, testing::ThrowsMessage<Error>(HasSubstr("token is wrong")));
  }
  EXPECT_THAT([&] { Server(address, {}, {}); }, testing::ThrowsMessage<Error>(HasSubstr("cannot listen")));
}

TEST_F(ServerTest, BytesAfterTheGreetingAreIgnored) {
  start();
  const Descriptor client = connectWithoutGreeting();
  const std::string greeting = std::string(kGreeting) + server->address().token + "\nmore";
  FileSink(client.get()).write(std::vector<uint8_t>(greeting.begin(), greeting.end()));
  std::string answer(kWelcome.size(), 0);
  recv(client.get(), answer.data(), answer.size(), MSG_WAITALL);
  EXPECT_EQ(answer, kWelcome);
}

TEST_F(ServerTest, GreetingsAreBoundedInSizeNumberAndTime) {
  start({.maxHandshakes = 2, .handshakeTimeout = 1h});
  const Descriptor oversized = connectWithoutGreeting();
  FileSink(oversized.get()).write(std::vector<uint8_t>(300, 'x'));
  EXPECT_TRUE(isClosedByServer(oversized));
  const std::array silent{connectWithoutGreeting(), connectWithoutGreeting()};
  EXPECT_NO_THROW(connectTo(server->address()));
  EXPECT_TRUE(isClosedByServer(silent[0]));
  start({.handshakeTimeout = 50ms});
  EXPECT_TRUE(isClosedByServer(connectWithoutGreeting()));
}

}  // namespace
}  // namespace rdv::net
