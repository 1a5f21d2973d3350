#pragma once

#include <atomic>
#include <functional>
#include <optional>

#include "reader/http/client.hpp"

namespace wavepatch::detail::http {

/// Gets bytes with their place in the file. They come in order, but a retry repeats some.
using Sink = std::function<void(std::uint64_t, ByteSpan)>;

struct WebFile {
  std::string name;
  /// A cache's copy of it will not do.
  bool changes = false;
};

/// Makes sure that what a server sends are the bytes that were asked for. Thread-safe.
class WebFiles {
 public:
  WebFiles(std::string_view url, const ReadOptions& options, Source& source)
      : url_(url), client_(url_, options, source) {}

  [[nodiscard]] const DatasetUrl& url() const { return url_; }

  /// False if the server does not serve ranges of this file.
  bool read_range(const WebFile& file, Range range, const Sink& sink);
  /// Nothing if only a download can tell.
  std::optional<std::uint64_t> size_of(const WebFile& file);
  /// Reads from the start, and up to `most` bytes. Returns how many there were.
  std::uint64_t download(const WebFile& file, std::uint64_t most, const Sink& sink,
                         const Client::IsWhole& is_whole);

  [[noreturn]] void fail_cut_short(const WebFile& file, std::uint64_t size,
                                   std::uint64_t expected) const;

 private:
  Reply get(const WebFile& file, std::optional<Range> range, const Receiver& receive,
            const Client::IsWhole& is_whole);
  Reply get_past_caches(const WebFile& file, Request request, const Receiver& receive,
                        const Client::IsWhole& is_whole);

  DatasetUrl url_;
  Client client_;
  /// The server has labelled a true file of the dataset as HTML.
  std::atomic<bool> mislabels_ = false;
};

}  // namespace wavepatch::detail::http
