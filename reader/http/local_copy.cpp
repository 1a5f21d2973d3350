#include "reader/http/local_copy.hpp"

#include <algorithm>

namespace wavepatch::detail::http {
namespace {

constexpr std::uint64_t kLeastBytes = 256 << 10;
/// Each download starts from the first byte, so together they cost 4/3 of the last.
constexpr std::uint64_t kGrowth = 4;
constexpr std::uint64_t kAll = UINT64_MAX;

}  // namespace

LocalCopy::LocalCopy(WebFiles& files, Outages& outages, std::string name)
    : files_(files), outages_(outages), original_{std::move(name)} {
  try {
    std::error_code error;
    const fs::path folder = fs::temp_directory_path(error);
    if (error) fail(ErrorKind::io, error.message());
    copy_.emplace(folder / concat("wavepatch-", hex(random_token())), File::Access::scratch);
  } catch (const Error& error) {
    fail(ErrorKind::io, "the server sends no parts of ", quote(files.url().shown(original_.name)),
         ", and a copy cannot be kept in TMPDIR: ", error.what());
  }
}

std::uint64_t LocalCopy::extend_to(std::uint64_t wanted) {
  const auto lock = outages_.lock(mutex_);
  if (wanted <= size_) return size_;
  const std::uint64_t size = files_.download(
      original_, std::max({wanted, kGrowth * size_, kLeastBytes}),
      [&](std::uint64_t position, ByteSpan bytes) {
        // Other threads may be reading what is there, and this may yet prove an error page.
        const std::uint64_t known = size_ - std::min(size_, position);
        if (known < bytes.size()) copy_->write(position + known, bytes.subspan(known));
      },
      [&](std::uint64_t got) { return wanted == kAll || got >= wanted; });
  return size_ = std::max(size_, size);
}

void LocalCopy::read(Range range, const Sink& sink) {
  const std::uint64_t size = extend_to(range.end);
  if (size < range.end) files_.fail_cut_short(original_, size, range.end);
  Bytes bytes(range.end - range.first);
  copy_->read(range.first, bytes);
  if (!bytes.empty()) sink(range.first, bytes);
}

std::uint64_t LocalCopy::size() {
  return extend_to(kAll);
}

}  // namespace wavepatch::detail::http
