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

namespace rdv::net {
namespace {

using asio::ip::tcp;
using namespace std::chrono_literals;

// Of packets on their way to the server's thread.
constexpr size_t kMaxPostedBytes = size_t{64} << 20;
constexpr size_t kBytesOfAPost = 256;
constexpr auto kEndingTime = 500ms;
constexpr auto kRetryTime = 100ms;

std::string randomToken() {
  std::array<uint8_t, 16> bytes{};
  if (getentropy(bytes.data(), bytes.size()) != 0) throw systemError("make a token", errno);
  return fmt::format("{:02x}", fmt::join(bytes, ""));
}

}  // namespace

class Server::State {
 public:
  State(const Address& place, Viewer::Shared shared) : address(place), shared_(std::move(shared)) {
    try {
      const tcp::endpoint wanted = *tcp::resolver(io_).resolve(place.host, std::to_string(place.port)).begin();
      acceptor_ = tcp::acceptor(io_, wanted);
      fcntl(acceptor_.native_handle(), F_SETFD, FD_CLOEXEC);
      address = {wanted.address().is_unspecified() ? asio::ip::host_name() : place.host,
                 acceptor_.local_endpoint().port(), shared_.token};
    } catch (const std::system_error& error) {
      throw Error(ErrorKind::kFailed,
                  fmt::format("cannot listen on {}:{}: {}", place.host, place.port, error.code().message()));
    }
    accept();
    running_ = std::async(std::launch::async, [this] { run(); });
  }

  State(const State&) = delete;
  State& operator=(const State&) = delete;

  ~State() {
    asio::post(io_, [this] {
      acceptor_ = tcp::acceptor(io_);
      retry_.cancel();
      toAll([](Viewer& viewer) { viewer.finish(); });
    });
    running_.wait_for(kEndingTime);
    io_.stop();
  }

  // `make` gives an action for each viewer that owns what it sends.
  template <class Make>
  void post(size_t bytes, const Make& make) {
    if (!anyViewer_) return;
    if (posted_ > kMaxPostedBytes) {
      lost_ = true;
      return;
    }
    posted_ += bytes + kBytesOfAPost;
    asio::post(io_, [this, bytes, action = make(), lost = std::exchange(lost_, false)] {
      if (lost) toAll([](Viewer& viewer) { viewer.skipAhead(); });
      toAll(action);
      posted_ -= bytes + kBytesOfAPost;
    });
  }

  [[nodiscard]] bool hasViewers() const { return anyViewer_; }

  Address address;

 private:
  // Whatever goes wrong here costs only the viewers.
  void run() {
    while (!io_.stopped()) {
      try {
        io_.run();
      } catch (const std::exception&) {
        for (const std::shared_ptr<Viewer>& viewer : viewers_) viewer->close();
      }
    }
  }

  template <class Action>
  void toAll(const Action& action) {
    std::erase_if(viewers_, [](const auto& viewer) { return viewer->closed(); });
    anyViewer_ = !viewers_.empty();
    for (const std::shared_ptr<Viewer>& viewer : viewers_) action(*viewer);
  }

  void accept() {
    if (!acceptor_.is_open()) return;
    acceptor_.async_accept([this](const asio::error_code& error, tcp::socket socket) {
      if (!acceptor_.is_open()) return;
      if (error) {  // such as too many open files
        retry_.expires_after(kRetryTime);
        retry_.async_wait([this](const asio::error_code& /*cancelled*/) { accept(); });
        return;
      }
      accept();
      admit(std::move(socket));
    });
  }

  void admit(tcp::socket socket) {
    size_t greetings = 0;
    toAll([&](const Viewer& viewer) { greetings += viewer.greeting() ? 1 : 0; });
    if (greetings >= shared_.limits.greetings) (*std::ranges::find_if(viewers_, &Viewer::greeting))->close();
    viewers_.emplace_back(std::make_shared<Viewer>(std::move(socket), shared_))->awaitGreeting();
    anyViewer_ = true;
  }

  Viewer::Shared shared_;
  asio::io_context io_{1};
  tcp::acceptor acceptor_{io_};
  asio::steady_timer retry_{io_};
  std::vector<std::shared_ptr<Viewer>> viewers_;
  std::atomic<bool> anyViewer_ = false;
  std::atomic<size_t> posted_ = 0;
  bool lost_ = false;          // something since the last post; this belongs to the sender's thread
  std::future<void> running_;  // last, so that it ends before the rest goes
};

Server::Server(const Address& place, const Metadata& metadata, std::function<void()> askForKey,
               const ServerLimits& limits)
    : state_(std::make_unique<State>(place, Viewer::Shared{randomToken(), metadata, limits, std::move(askForKey)})) {}
Server::~Server() = default;

const Address& Server::address() const { return state_->address; }

bool Server::hasViewers() const { return state_->hasViewers(); }

void Server::send(const LiveFrame& frame) {
  state_->post(frame.packet.data.size(), [&] {
    return [frame, data = std::vector(frame.packet.data.begin(), frame.packet.data.end())](Viewer& viewer) {
      LiveFrame own = frame;
      own.packet.data = data;
      viewer.send(own);
    };
  });
}

void Server::send(const TrackPacket& packet) {
  state_->post(packet.data.size(), [&] { return [packet](Viewer& viewer) { viewer.send(packet); }; });
}

}  // namespace rdv::net
