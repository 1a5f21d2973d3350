#pragma once

#include <mutex>

#include "reader/http/web_files.hpp"
#include "wavepatch/support/file.hpp"

namespace wavepatch::detail::http {

/// The start of a step's file whose server does not serve ranges, in a temporary file without a
/// name. Coarse levels come first in a file, so they still need little of it. Thread-safe.
class LocalCopy {
 public:
  LocalCopy(WebFiles& files, Outages& outages, std::string name);

  void read(Range range, const Sink& sink);
  /// Of the whole file, which it downloads.
  std::uint64_t size();

 private:
  /// Returns how many bytes there are, which is fewer than `wanted` only if the file ends.
  std::uint64_t extend_to(std::uint64_t wanted);

  WebFiles& files_;
  Outages& outages_;
  WebFile original_;
  std::optional<File> copy_;
  std::mutex mutex_;
  std::uint64_t size_ = 0;
};

}  // namespace wavepatch::detail::http
