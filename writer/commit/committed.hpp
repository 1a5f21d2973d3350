#pragma once

#include <optional>
#include <span>

#include "core/format/manifest.hpp"
#include "core/format/step_log.hpp"
#include "core/util/file.hpp"

namespace wavepatch::detail {

/// A dataset's manifest and log, as they are on disk.
struct Committed {
  Manifest manifest;
  StepLog log;
};

Committed read_committed(const fs::path& dataset);

/// Writes `records` as the lines from `first_line` on.
void write_log(const fs::path& dataset, std::uint64_t log, std::int64_t first_line,
               std::span<const StepRecord> records, bool sync);

constexpr const char* kNextManifestName = "manifest.next";

/// Replaces the manifest in one atomic step.
void publish_manifest(const fs::path& dataset, const Manifest& manifest, bool sync);

}  // namespace wavepatch::detail
