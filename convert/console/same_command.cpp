#include "convert/console/same_command.hpp"

#include <filesystem>

#include "wavepatch/support/location.hpp"
#include "wavepatch/support/ranks.hpp"

namespace wavepatch::convert {
namespace {

using namespace detail;

/// Compares each rank's items with those of rank 0. `explain` gets the place of the first
/// difference, and rank 0's item there.
void require_same(const CommunicatorPtr& communicator, const std::vector<std::string>& items,
                  const std::function<std::string(std::size_t, const std::string&)>& explain) {
  try {
    Ranks::with(communicator, [&](const Ranks& ranks) {
      Bytes bytes;
      for (const std::string& item : items) put_sized(bytes, bytes_of(item));
      ranks.broadcast(bytes);
      std::vector<std::string> first;
      for (ByteReader in(bytes); !in.done();) first.emplace_back(text_of(in.sized()));
      if (items == first) return;
      const auto differing = std::ranges::mismatch(first, items).in1;
      reject("rank ", ranks.rank(), ": ",
             explain(differing - first.begin(), differing == first.end() ? "" : *differing));
    });
  } catch (const Error& error) {
    if (error.kind() != ErrorKind::invalid_argument) throw;
    throw UsageError(error.what());
  }
}

}  // namespace

// The words are not shown, since one may be a URL with a password.
void require_same_words(const CommunicatorPtr& communicator, std::span<const char* const> words) {
  require_same(communicator, {words.begin(), words.end()}, [](std::size_t place, const auto&) {
    return concat("its arguments differ from those of rank 0, first at argument ", place + 1,
                  "; the ranks share one command's work, so give all of them the same");
  });
}

void require_same_files(const CommunicatorPtr& communicator, const Request& request) {
  std::vector<std::string> paths;
  for (const std::string& path : {request.input, request.output}) {
    std::error_code ignored;
    if (scheme_of(path).empty()) paths.push_back(std::filesystem::absolute(path, ignored).string());
  }
  require_same(communicator, paths, [&](std::size_t place, const std::string& first) {
    return concat("its working directory differs from that of rank 0, so ", quote(first), " is ",
                  quote(paths[place]), " there; give absolute paths");
  });
}

}  // namespace wavepatch::convert
