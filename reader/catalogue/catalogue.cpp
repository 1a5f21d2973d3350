#include "reader/catalogue/catalogue.hpp"

#include "core/format/step_listing.hpp"
#include "core/format/step_metadata.hpp"
#include "wavepatch/support/float_environment.hpp"

namespace wavepatch::detail {
namespace {

constexpr int kMostCatalogueAttempts = 100;

/// Throws the `error` that is being handled again, unless `replaced()` explains it. Any error may
/// come of that: NFS loses open files, and web servers say "forbidden" or send their front page.
template <class Replaced>
[[noreturn]] void blame(const Source& source, const Error& error, const std::string& what,
                        const Replaced& replaced, const std::string& advice = {}) {
  bool stale = false;
  try {
    stale = dynamic_cast<const Outage*>(&error) == nullptr && replaced();
  } catch (const Error&) {
    stale = false;  // The first error is the one to tell.
  }
  if (stale) {
    fail(ErrorKind::stale, "a writer has replaced or removed ", what, " of ",
         quote(source.locate("")), " since the steps were listed; refresh the dataset");
  }
  if (error.kind() == ErrorKind::not_found ||
      (error.kind() == ErrorKind::damaged && !advice.empty())) {
    fail(ErrorKind::damaged, error.what(), advice);
  }
  throw;
}

Catalogue open_catalogue(Source& source, const Manifest& manifest, Look look) {
  const auto watching = [&source, log = manifest.log](const auto& work) {
    try {
      return work();
    } catch (const Error& error) {
      blame(
          source, error, "steps", [&] { return read_manifest(source).log != log; },
          concat("; it is the log that ", quote(source.locate(kManifestName)), " names",
                 kRepairHint));
    }
  };
  const StepListing listing = watching([&] {
    return look == Look::quick ? list_steps_quickly(source, manifest)
                               : list_steps(source, manifest);
  });
  const auto read = [watching, lines = listing.read](std::uint64_t offset,
                                                     std::span<std::byte> out) {
    watching([&] { lines(offset, out); });
  };
  return {manifest, StepLog(source.locate(log_name(manifest.log)), listing.steps, read),
          listing.log_is_short, listing.manifest_is_old};
}

/// Asks again if a writer takes steps away in the meantime, as one with `keep` does all the time.
template <class Question>
bool ask_current_log(Source& source, const Question& question) {
  for (int attempt = 1;; ++attempt) {
    const Catalogue catalogue = read_catalogue(source);
    try {
      return question(catalogue.log);
    } catch (const Error&) {
      const bool is_current = read_manifest(source).log == catalogue.manifest.log;
      if (is_current || attempt == kMostCatalogueAttempts) throw;
    }
  }
}

}  // namespace

Manifest read_manifest(Source& source) {
  const Bytes text = source.read_whole(kManifestName);
  return examining(source, kManifestName, [&] { return parse_manifest(text); });
}

Catalogue read_catalogue(Source& source, Look look) {
  const DefaultFloatEnvironment environment;
  for (int attempt = 1;; ++attempt) {
    const Manifest manifest = read_manifest(source);
    try {
      Catalogue catalogue = open_catalogue(source, manifest, look);
      if (catalogue.log.size() == manifest.steps) return catalogue;
      // A writer at work may explain the difference.
      const Manifest now = read_manifest(source);
      if (now.steps != manifest.steps) catalogue.manifest_is_old = false;
      if (now.log == manifest.log || attempt == kMostCatalogueAttempts) return catalogue;
    } catch (const Error& error) {
      // A writer may have replaced the log between the two reads.
      if (error.kind() != ErrorKind::stale || attempt == kMostCatalogueAttempts) throw;
    }
  }
}

void blame_step_file(Source& source, const std::string& name, const Error& error) {
  if (const std::string start = concat(kSharedDirectory, '/'); name.starts_with(start)) {
    blame(source, error, "steps", [&] {
      return ask_current_log(source, [&](const StepLog& log) {
        std::set unused{name.substr(start.size(), name.rfind('/') - start.size())};
        erase_used_folders(unused, log.all(),
                           [&](const std::string& file) { return source.read_whole(file); });
        return !unused.empty();
      });
    });
  }
  // The name starts with StepRecord::directory().
  const std::size_t digits = name.find('/') + 1;
  const std::int64_t step =
      parse_number<std::int64_t>(name.substr(digits, name.find('-') - digits)).value();
  blame(source, error, concat("step ", step), [&] {
    return ask_current_log(source, [&](const StepLog& log) {
      const std::optional<StepRecord> now = log.find(step);
      return !now || !name.starts_with(now->directory() + '/');
    });
  });
}

}  // namespace wavepatch::detail
