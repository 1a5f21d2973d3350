#pragma once

#include <string>

#include "core/format/manifest.hpp"
#include "reader/sources/source.hpp"

namespace wavepatch::detail {

/// The steps that were committed at one moment.
struct Catalogue {
  Manifest manifest;
  /// In a copy that was made while it grew, these may be more or fewer than the manifest counts.
  StepLog log;
  // As in StepListing.
  bool log_is_short = false;
  bool manifest_is_old = false;
};

/// A thorough look also finds damage that costs no step.
enum class Look { quick, thorough };

Manifest read_manifest(Source& source);
/// `source` outlives the catalogue.
Catalogue read_catalogue(Source& source, Look look = Look::quick);

/// Call while handling the `error` of reading the file `name` of a step. Throws ErrorKind::stale if
/// no committed step has that file. Otherwise the error stands, and a missing file is damage.
[[noreturn]] void blame_step_file(Source& source, const std::string& name, const Error& error);

}  // namespace wavepatch::detail
