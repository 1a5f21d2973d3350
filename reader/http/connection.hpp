#pragma once

#include <curl/curl.h>

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "reader/http/credentials.hpp"
#include "wavepatch/support/bytes.hpp"

namespace wavepatch::detail::http {

struct Range {
  std::uint64_t first = 0;
  std::uint64_t end = 0;
};

struct Request {
  std::string url;
  std::optional<Range> range{};
  /// Asks caches to check with the server.
  bool fresh = false;
};

struct Reply {
  long status = 0;
  /// The part of the file that the body is, and the whole file's size, if the server says so.
  std::optional<Range> range;
  std::optional<std::uint64_t> file_size;
  bool compressed = false;
  bool html = false;
  /// If not, the body ends when the connection does, and looks whole even if it is cut.
  bool delimited = false;
  std::string redirect;
  double retry_after_seconds = 0;

  /// Of the body, after decompression.
  std::uint64_t received = 0;
  /// The rest of the body was not wanted.
  bool stopped = false;
  CURLcode result = CURLE_OK;
  /// Why, if `result` is an error.
  std::string failure;

  [[nodiscard]] bool has_content() const { return status == 200 || status == 206; }
};

/// Gets the next bytes of a reply that has content; `received` counts those before them. Returns
/// whether it wants more.
using Receiver = std::function<bool(const Reply&, ByteSpan)>;

/// A libcurl handle, which keeps its sockets open between requests. For one thread at a time.
class Connection {
 public:
  explicit Connection(double timeout_seconds);

  /// Neither follows a redirect nor tries again.
  Reply get(const Request& request, const Credentials& credentials, const Receiver& receive);

 private:
  struct Close {
    /// A forked child must not say goodbye on its parent's sockets.
    std::int64_t process;
    void operator()(CURL* handle) const;
  };
  struct ClosePool {
    std::int64_t process;
    void operator()(CURLM* pool) const;
  };

  void open();
  CURLcode perform();
  template <class Value>
  void set(CURLoption option, Value value);

  double timeout_seconds_;
  /// It has the sockets.
  std::unique_ptr<CURLM, ClosePool> pool_;
  std::unique_ptr<CURL, Close> handle_;
};

}  // namespace wavepatch::detail::http
