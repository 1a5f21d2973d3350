#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/codec/component.hpp"
#include "wavepatch/info.hpp"

namespace wavepatch::detail {

constexpr const char* kStepMetadataName = "step.json";
constexpr const char* kOverviewName = "overview.bin";
std::string data_file_name(std::int64_t file);
std::string particle_file_name(std::int64_t set, std::int64_t file);

/// Consecutive patches along one grid's curve.
struct Run {
  int grid = 0;
  std::int64_t first = 0;
  std::int64_t count = 0;
  /// Around their points.
  Box box;
};

struct FileRecord {
  std::uint64_t size = 0;
  std::uint64_t directory_size = 0;
  std::uint64_t directory_checksum = 0;
  std::vector<Run> runs;
};

/// Where a field's coarsest levels are in the overview file.
struct OverviewRecord {
  int level = 0;
  std::uint64_t offset = 0;
  std::uint64_t size = 0;
  std::uint64_t checksum = 0;
};

struct GridStorage {
  int base_level = 0;
  /// By field.
  std::vector<std::optional<OverviewRecord>> overviews;
};

struct StepMetadata {
  StepInfo info;
  /// Beside `info.grids`.
  std::vector<GridStorage> storage;
  std::vector<FileRecord> files;
  /// Beside `info.particles` and their files. They have no runs.
  std::vector<std::vector<FileRecord>> particle_files;
};

/// Of all files of grids and particles, in that order, with their sizes.
std::vector<std::pair<std::string, std::uint64_t>> list_files(const StepMetadata& step);

Bytes serialise(const StepMetadata& step);
/// What it returns is consistent: among other things, the runs cover every patch once.
StepMetadata parse_step_metadata(ByteSpan text);

/// The shape of a field's patches, with the size still to be set.
PatchShape shape_of(const FieldInfo& field, int base_level);

}  // namespace wavepatch::detail
