#include "convert/netcdf/module/library.hpp"

#include <dlfcn.h>
#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <utility>

#include "wavepatch/support/text.hpp"

namespace wavepatch::convert::libnetcdf {
namespace {

/// Callers read and write whole chunks. The default is megabytes for each of hundreds of variables.
constexpr std::size_t kChunkCacheBytes = 128 << 10;

/// A name for a file that libnetcdf cannot mistake. It would take "https://..." and "file:..." for
/// URLs, and it turns backslashes into slashes.
class LocalName {
 public:
  LocalName(const std::filesystem::path& path, Handle::Access access) {
    std::error_code error;
    text_ = weakly_canonical(absolute(path), error).string();
    check(error.value());
    if (text_.find('\\') == std::string::npos) return;
    const int flags = access == Handle::Access::read ? O_RDONLY : O_RDWR | O_CREAT;
    descriptor_ = ::open(text_.c_str(), flags | O_CLOEXEC, 0666);
    if (descriptor_ < 0) check(errno);
    text_ = detail::concat("/dev/fd/", descriptor_);
  }
  ~LocalName() {
    if (descriptor_ >= 0) ::close(descriptor_);
  }
  LocalName(const LocalName&) = delete;
  LocalName& operator=(const LocalName&) = delete;

  [[nodiscard]] const char* text() const { return text_.c_str(); }

 private:
  std::string text_;
  int descriptor_ = -1;
};

}  // namespace

void check(int status) {
  if (status == NC_NOERR) return;
  // The system's errors are above 0.
  detail::fail(status > 0            ? ErrorKind::io
               : status == NC_ENOMEM ? ErrorKind::out_of_memory
                                     : ErrorKind::invalid_argument,
               nc_strerror(status));
}

std::unique_lock<std::recursive_mutex> lock_library() {
  static std::recursive_mutex mutex;
  return std::unique_lock(mutex);
}

Handle::Handle(const std::filesystem::path& path, Access access) {
  const auto lock = lock_library();
  const LocalName name(path, access);
  check(nc_set_chunk_cache(kChunkCacheBytes, 61, 0.75F));
  check(access == Access::read ? nc_open(name.text(), NC_NOWRITE, &id_)
                               : nc_create(name.text(), NC_NETCDF4 | NC_CLOBBER, &id_));
}

Handle::~Handle() {
  const auto lock = lock_library();
  if (id_ >= 0) nc_close(id_);
}

void Handle::close() {
  const auto lock = lock_library();
  check(nc_close(std::exchange(id_, -1)));
}

std::vector<std::size_t> as_sizes(const std::vector<std::int64_t>& numbers) {
  std::vector<std::size_t> sizes(numbers.begin(), numbers.end());
  sizes.push_back(1);
  return sizes;
}

}  // namespace wavepatch::convert::libnetcdf

extern "C" const wavepatch::convert::ArrayLibrary* wavepatch_array_library() {
  using namespace wavepatch::convert;
  // At exit, HDF5 would crash on a file that it had failed to close, as on a full disk.
  if (void* function = dlsym(RTLD_DEFAULT, "H5dont_atexit"))
    reinterpret_cast<int (*)()>(function)();
  static const ArrayLibrary library{libnetcdf::open_file, libnetcdf::create_file};
  return &library;
}
