#include "net/server.h"

#include <fmt/format.h>
#include <sys/random.h>

#include <algorithm>
#include <asio/io_context.hpp>
#include <asio/ip/host_name.hpp>
#include <asio/post.hpp>
#include <atomic>
#include <future>

#include "net/viewer.h"

// One thread runs an Asio event loop, which owns the listening socket and every Viewer, so they need no locks. The
// caller's thread copies each packet and posts it to that loop. If too much is queued there, packets are dropped, and
// all viewers resume at a later key frame.
namespace rdv::net {
namespace {

using asio::ip::tcp;
using namespace std::chrono_literals;

// This bounds the packets that are queued for the server's thread. Each also counts a fixed overhead.
constexpr size_t kMaxPostedBytes = size_t{64} << 20;
constexpr size_t kPostOverheadBytes = 256;
constexpr auto kShutdownTimeout = 500ms;
constexpr auto kAcceptRetryDelay = 100ms;

std::string randomToken() {
  std::array<uint8_t, 16> bytes{};
  if (getentropy(bytes.data(), bytes.size()) != 0) throw systemError("make a token", errno);
  return fmt::format("{:02x}", fmt::join(bytes, ""));
}

}  // namespace

class Server::State {
 public:
  State(const Address& listenAddress, Viewer::Shared shared) : address(listenAddress), shared_(std::move(shared)) {
    try {
      const tcp::endpoint wanted =
          *tcp::resolver(io_).resolve(listenAddress.host, std::to_string(listenAddress.port)).begin();
      acceptor_ = tcp::acceptor(io_, wanted);
      fcntl(acceptor_.native_handle(), F_SETFD, FD_CLOEXEC);
      address = {wanted.address().is_unspecified() ? asio::ip::host_name() : listenAddress.host,
                 acceptor_.local_endpoint().port(), shared_.token};
    } catch (const std::system_error& error) {
      throw Error(ErrorKind::kFailed, fmt::format("cannot listen on {}:{}: {}", listenAddress.host, listenAddress.port,
                                                  error.code().message()));
    }
    accept();
    running_ = std::async(std::launch::async, [this] { run(); });
  }

  State(const State&) = delete;
  State& operator=(const State&) = delete;

  ~State() {
    asio::post(io_, [this] {
      acceptor_ = tcp::acceptor(io_);
      retryTimer_.cancel();
      forEachViewer([](Viewer& viewer) { viewer.finish(); });
    });
    running_.wait_for(kShutdownTimeout);
    io_.stop();
  }

  // Queues an action to run on every viewer. `make` returns that action, which must own a copy of the `bytes` that it
  // sends. `make` is called only if the action is queued, so nothing is copied while nobody watches.
  template <class Make>
  void post(size_t bytes, const Make& make) {
    if (!anyViewer_) return;
    if (postedBytes_ > kMaxPostedBytes) {
      droppedSinceLastPost_ = true;
      return;
    }
    postedBytes_ += bytes + kPostOverheadBytes;
    asio::post(io_, [this, bytes, action = make(), dropped = std::exchange(droppedSinceLastPost_, false)] {
      if (dropped) forEachViewer([](Viewer& viewer) { viewer.skipAhead(); });
      forEachViewer(action);
      postedBytes_ -= bytes + kPostOverheadBytes;
    });
  }

  [[nodiscard]] bool hasViewers() const { return anyViewer_; }

  Address address;

 private:
  // An exception here disconnects the viewers, but must not end the recording or stop the server.
  void run() {
    while (!io_.stopped()) {
      try {
        io_.run();
      } catch (const std::exception&) {
        for (const std::shared_ptr<Viewer>& viewer : viewers_) viewer->close();
      }
    }
  }

  // Removes the closed viewers, and runs `action` on the others.
  template <class Action>
  void forEachViewer(const Action& action) {
    std::erase_if(viewers_, [](const auto& viewer) { return viewer->closed(); });
    anyViewer_ = !viewers_.empty();
    for (const std::shared_ptr<Viewer>& viewer : viewers_) action(*viewer);
  }

  void accept() {
    if (!acceptor_.is_open()) return;
    acceptor_.async_accept([this](const asio::error_code& error, tcp::socket socket) {
      if (!acceptor_.is_open()) return;
      if (error) {  // such as too many open files
        retryTimer_.expires_after(kAcceptRetryDelay);
        retryTimer_.async_wait([this](const asio::error_code& /*cancelled*/) { accept(); });
        return;
      }
      accept();
      admit(std::move(socket));
    });
  }

  // Starts the handshake of a new connection. If too many handshakes are under way, the oldest is closed, so that idle
  // connections cannot lock real viewers out.
  void admit(tcp::socket socket) {
    size_t handshakes = 0;
    forEachViewer([&](const Viewer& viewer) { handshakes += viewer.inHandshake() ? 1 : 0; });
    if (handshakes >= shared_.limits.maxHandshakes) (*std::ranges::find_if(viewers_, &Viewer::inHandshake))->close();
    viewers_.emplace_back(std::make_shared<Viewer>(std::move(socket), shared_))->awaitGreeting();
    anyViewer_ = true;
  }

  Viewer::Shared shared_;
  asio::io_context io_{1};
  tcp::acceptor acceptor_{io_};
  asio::steady_timer retryTimer_{io_};
  std::vector<std::shared_ptr<Viewer>> viewers_;
  std::atomic<bool> anyViewer_ = false;
  std::atomic<size_t> postedBytes_ = 0;  // queued for the server's thread
  bool droppedSinceLastPost_ = false;    // Only the caller's thread uses this.
  std::future<void> running_;  // It comes last, so that the thread ends before the other members are destroyed.
};

Server::Server(const Address& listenAddress, const Metadata& metadata, std::function<void()> askForKey,
               const ServerLimits& limits)
    : state_(std::make_unique<State>(listenAddress,
                                     Viewer::Shared{randomToken(), metadata, limits, std::move(askForKey)})) {}
Server::~Server() = default;

const Address& Server::address() const { return state_->address; }

bool Server::hasViewers() const { return state_->hasViewers(); }

void Server::send(const LiveFrame& frame) {
  state_->post(frame.packet.data.size(), [&] {
    return [frame, data = std::vector(frame.packet.data.begin(), frame.packet.data.end())](Viewer& viewer) {
      LiveFrame copy = frame;
      copy.packet.data = data;
      viewer.send(copy);
    };
  });
}

void Server::send(const TrackPacket& packet) {
  state_->post(packet.data.size(), [&] { return [packet](Viewer& viewer) { viewer.send(packet); }; });
}

}  // namespace rdv::net
