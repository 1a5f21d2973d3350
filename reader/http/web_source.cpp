#include "reader/http/web_source.hpp"

#include <algorithm>
#include <map>

#include "core/format/line_ends.hpp"
#include "core/format/manifest.hpp"
#include "reader/http/local_copy.hpp"
#include "reader/sources/recently_used.hpp"
#include "wavepatch/support/limits.hpp"
#include "wavepatch/support/parallel.hpp"

namespace wavepatch::detail::http {
namespace {

/// A longer read is shared among the connections, and a retry repeats no more than this.
constexpr std::size_t kLongestRequest = 4 << 20;
/// What is fetched on either side of a line of the log, for the search that goes on from it.
constexpr std::uint64_t kLogMargin = 64 * kLogLineSize;

/// Grows `bytes`, which start at `first` in the file, as they arrive.
Sink into(Bytes& bytes, std::uint64_t first) {
  return [&bytes, first](std::uint64_t position, ByteSpan part) {
    bytes.resize(position - first);
    put_bytes(bytes, part);
  };
}

/// The parts of a log that have been read. Its committed lines never change.
class WebLog {
 public:
  WebLog(WebFiles& files, std::string name, std::uint64_t size)
      : files_(files), file_{std::move(name), true}, size_(size) {}

  void read(std::uint64_t offset, std::span<std::byte> out) {
    const std::uint64_t end = offset + out.size();
    const std::lock_guard lock(mutex_);
    auto part = std::find_if(parts_.begin(), parts_.end(), [&](const auto& kept) {
      return kept.first <= offset && end <= kept.first + kept.second.size();
    });
    if (part == parts_.end()) {
      Range range{offset - std::min(offset, kLogMargin), std::min(end + kLogMargin, size_)};
      Bytes bytes;
      if (!files_.read_range(file_, range, into(bytes, range.first))) {
        range = {0, size_};
        const std::uint64_t size = files_.download(file_, size_, into(bytes, 0),
                                                   [&](std::uint64_t got) { return got >= size_; });
        if (size < size_) files_.fail_cut_short(file_, size, size_);
      }
      part = parts_.insert_or_assign(range.first, std::move(bytes)).first;
    }
    std::copy_n(part->second.data() + (offset - part->first), out.size(), out.data());
  }

 private:
  WebFiles& files_;
  WebFile file_;
  std::uint64_t size_;
  std::mutex mutex_;
  std::map<std::uint64_t, Bytes> parts_;
};

class WebSource final : public Source {
 public:
  WebSource(std::string_view url, const ReadOptions& options) : files_(url, options, *this) {}

  [[nodiscard]] std::string locate(const std::string& name) const override {
    return files_.url().shown(name);
  }

  [[nodiscard]] std::optional<std::uint64_t> inode() const override { return std::nullopt; }
  std::vector<std::string> step_folders() override { return {}; }
  bool may_be_pending(const StepRecord& /*record*/) override { return true; }

  /// The gap is what each connection could carry in a round trip of 20 ms at 100 Mbit/s.
  [[nodiscard]] ReadTuning tuning() const override {
    return {.largest_bridged_gap = 32 << 10,
            .batch_bytes = 16 << 20,
            .least_threads = kMostConnections};
  }

  Bytes read_whole(const std::string& name) override {
    const bool is_manifest = name == kManifestName;
    Bytes bytes;
    try {
      bytes.resize(files_.download({name, is_manifest}, kMostMetadataBytes + 1, into(bytes, 0),
                                   [&](std::uint64_t /*size*/) {
                                     return text_of(json_as_written(bytes)).ends_with("\n}\n");
                                   }));
    } catch (const Error& error) {
      if (!is_manifest || error.kind() != ErrorKind::not_found) throw;
      fail(error.kind(), "there is no wavepatch dataset at ", quote(locate("")), ": ",
           error.what());
    }
    if (bytes.size() > kMostMetadataBytes) {
      fail(ErrorKind::damaged, quote(locate(name)), " is over the limit of ", kMostMetadataBytes,
           " bytes");
    }
    return bytes;
  }

  StepLog::Read open_log(const std::string& name, std::uint64_t size) override {
    const auto log = std::make_shared<WebLog>(files_, name, size);
    // Its end shows that the log is there, and is what most readers want.
    std::array<std::byte, kLogLineSize> last{};
    log->read(size - last.size(), last);
    return [log](std::uint64_t offset, std::span<std::byte> out) { log->read(offset, out); };
  }

  std::uint64_t size_of(const std::string& name) override {
    const WebFile file{name, name.starts_with("steps-")};
    if (const auto size = files_.size_of(file)) return *size;
    if (name.starts_with("steps/") && name.ends_with(".bin")) return copy_of(name)->size();
    return files_.download(
        file, UINT64_MAX, [](std::uint64_t, ByteSpan) {}, [](std::uint64_t) { return true; });
  }

  /// For a file that they do not have, servers also say "forbidden" or send a page.
  std::optional<std::uint64_t> size_if_present(const std::string& name) override {
    try {
      return size_of(name);
    } catch (const Outage&) {
      throw;
    } catch (const Error& error) {
      if (error.kind() != ErrorKind::not_found && error.kind() != ErrorKind::io) throw;
      return std::nullopt;
    }
  }

  Bytes read_range(const std::string& name, std::uint64_t offset, std::uint64_t size) override {
    Bytes bytes;
    fetch(name, {offset, offset + size}, into(bytes, offset));
    return bytes;
  }

  void read(const std::string& name, std::span<const Extent> extents) override {
    std::vector<Extent> requests;
    for (const auto& [offset, out] : extents) {
      for (std::size_t at = 0; at < out.size(); at += kLongestRequest) {
        requests.push_back(
            {offset + at, out.subspan(at, std::min(kLongestRequest, out.size() - at))});
      }
    }
    parallel_for(requests.size(), kMostConnections, [&](std::size_t i, int /*worker*/) {
      const Extent& request = requests[i];
      fetch(name, {request.offset, request.offset + request.out.size()},
            [&](std::uint64_t position, ByteSpan part) {
              std::copy(part.begin(), part.end(), &request.out[position - request.offset]);
            });
    });
  }

 private:
  std::shared_ptr<LocalCopy> copy_of(const std::string& name) {
    return copies_.get(name, [&] { return std::make_shared<LocalCopy>(files_, outages, name); });
  }

  void fetch(const std::string& name, Range range, const Sink& sink) {
    const bool copied = copies_.get(name, [] { return nullptr; }) != nullptr;
    if (copied || !files_.read_range({name}, range, sink)) copy_of(name)->read(range, sink);
  }

  WebFiles files_;
  RecentlyUsed<LocalCopy> copies_;
};

}  // namespace
}  // namespace wavepatch::detail::http

namespace wavepatch::detail {

std::unique_ptr<Source> open_url(std::string_view url, const ReadOptions& options) {
  return std::make_unique<http::WebSource>(url, options);
}

}  // namespace wavepatch::detail
