#include "reader/catalogue/storage.hpp"

#include "reader/catalogue/catalogue.hpp"
#include "reader/http/web_source.hpp"
#include "wavepatch/support/file.hpp"
#include "wavepatch/support/location.hpp"

namespace wavepatch::detail {
namespace {

std::unique_ptr<Source> open_source(const std::string& location, const ReadOptions& options) {
  if (is_web_url(location)) return open_url(location, options);
  if (const std::string scheme = scheme_of(location);
      !scheme.empty() && !path_exists(to_path(location))) {
    fail(ErrorKind::unsupported, "a dataset is read from a path or an http(s) URL, not from ",
         scheme, "://");
  }
  return open_directory(location);
}

template <class Work>
auto reading_step_file(Source& source, const std::string& name, const Work& work) {
  try {
    return work();
  } catch (const Error& error) {
    blame_step_file(source, name, error);
  }
}

}  // namespace

Storage::Storage(const std::string& location, const ReadOptions& options)
    : source_(open_source(location, options)) {}

std::uint64_t Storage::size_of(const std::string& name) {
  return reading_step_file(*source_, name, [&] { return source_->size_of(name); });
}

Bytes Storage::read_whole(const std::string& name) {
  return reading_step_file(*source_, name, [&] { return source_->read_whole(name); });
}

Bytes Storage::read_range(const std::string& name, std::uint64_t offset, std::uint64_t size) {
  return reading_step_file(*source_, name, [&] { return source_->read_range(name, offset, size); });
}

void Storage::read(const std::string& name, std::span<const Extent> extents) {
  reading_step_file(*source_, name, [&] { source_->read(name, extents); });
}

}  // namespace wavepatch::detail
