#include "wavepatch/support/file.hpp"

#include <cerrno>
#include <random>

#include "core/system/checked.hpp"

// What is the same on every operating system. The rest is in core/system.
namespace wavepatch::detail {
namespace {

/// macOS and Windows refuse to move 2 GiB or 4 GiB in one call.
constexpr std::size_t kMostBytesAtOnce = 1 << 30;

}  // namespace

void check(const std::error_code& error, const char* action, const fs::path& path) {
  if (!error) return;
  const bool missing = error == std::errc::no_such_file_or_directory;
  const std::string message =
      concat("cannot ", action, ' ', quote_path(path), ": ", error.message());
  for (const int refusal : {EACCES, EPERM, EMFILE, ENFILE, ENOMEM}) {
    if (error == static_cast<std::errc>(refusal)) throw Refusal(message);
  }
  fail(missing ? ErrorKind::not_found : ErrorKind::io, message);
}

void File::read(std::uint64_t offset, std::span<std::byte> out) const {
  while (!out.empty()) {
    const std::size_t done = read_some(offset, out.first(std::min(out.size(), kMostBytesAtOnce)));
    if (done == 0) {
      fail(ErrorKind::damaged, quote_path(path_), " is cut short: it has ", size(),
           " bytes, and at least ", offset + out.size(), " are expected");
    }
    out = out.subspan(done);
    offset += done;
  }
}

void File::write(std::uint64_t offset, ByteSpan bytes) const {
  while (!bytes.empty()) {
    const std::size_t done =
        write_some(offset, bytes.first(std::min(bytes.size(), kMostBytesAtOnce)));
    bytes = bytes.subspan(done);
    offset += done;
  }
}

Bytes read_file(const fs::path& path, std::uint64_t most_bytes) {
  const File file(path, File::Access::read);
  const std::uint64_t size = file.size();
  if (size > most_bytes) {
    fail(ErrorKind::damaged, quote_path(path), " has ", size, " bytes; the limit is ", most_bytes);
  }
  Bytes bytes(size);
  file.read(0, bytes);
  return bytes;
}

void write_new_file(const fs::path& path, ByteSpan bytes, bool sync) {
  File file(path, File::Access::create);
  file.write(0, bytes);
  file.close(sync);
}

void copy_to_new_file(const fs::path& from, const fs::path& to, bool sync) {
  const File source(from, File::Access::read);
  File copy(to, File::Access::create);
  for (std::uint64_t offset = 0, size = source.size(); offset < size;) {
    Bytes part(std::min<std::uint64_t>(size - offset, 1 << 20));
    source.read(offset, part);
    copy.write(offset, part);
    offset += part.size();
  }
  copy.close(sync);
}

void make_directories(const fs::path& path) {
  checked("create the directory", path,
          [&](std::error_code& error) { fs::create_directories(path, error); });
}

bool path_exists(const fs::path& path) {
  bool found = false;
  checked("examine", path, [&](std::error_code& error) { found = fs::exists(path, error); });
  return found;
}

std::uint64_t random_token() {
  std::random_device device;
  return static_cast<std::uint64_t>(device()) << 32 | device();
}

}  // namespace wavepatch::detail
