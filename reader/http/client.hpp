#pragma once

#include <condition_variable>
#include <deque>
#include <mutex>
#include <vector>

#include "reader/http/connection.hpp"
#include "reader/http/url.hpp"
#include "reader/sources/source.hpp"
#include "wavepatch/reader.hpp"

namespace wavepatch::detail::http {

constexpr int kMostConnections = 8;

/// Gets a dataset's files on a few kept connections, through redirects and passing failures.
/// Thread-safe.
class Client {
 public:
  /// Says whether a body of this size is plausible, where the server gives no length.
  using IsWhole = std::function<bool(std::uint64_t)>;

  /// Requests and outages are counted in `source`.
  Client(const DatasetUrl& url, const ReadOptions& options, Source& source);

  /// Returns a reply that has content or the status 416, and throws for any other. A retry starts
  /// the body again. Messages call the file `shown`.
  Reply get(const Request& request, const std::string& shown, const Receiver& receive,
            const IsWhole& is_whole);

 private:
  using Loan = std::unique_ptr<Connection, std::function<void(Connection*)>>;

  Loan borrow();
  /// Leaves the URL that answered in `request`.
  Reply follow(Connection& connection, Request& request, const Receiver& receive);
  [[nodiscard]] std::string explain(const Reply& reply, const std::string& url) const;

  std::string origin_;
  Credentials credentials_;
  Source& source_;

  std::deque<Connection> connections_;
  std::mutex mutex_;
  std::condition_variable returned_;
  /// The last one is the most likely to be still open.
  std::vector<Connection*> idle_;
};

}  // namespace wavepatch::detail::http
