#pragma once

#include <cstdint>
#include <string_view>

#include "wavepatch/info.hpp"

// What a step may hold. Writer and reader apply the same checks.
namespace wavepatch::detail {

struct Table;

constexpr std::int64_t kMostPointsPerAxis = (std::int64_t{1} << 31) - 1;
constexpr std::int64_t kMostPatchesPerAxis = 1 << 21;
constexpr std::int64_t kMostPatches = 1 << 26;
/// The boxes of one refinement, or the patches of a sparse array.
constexpr std::int64_t kMostListedBoxes = 1 << 24;
constexpr std::int64_t kLongestPatchEdge = 4096;
constexpr std::int64_t kMostPatchSamples = 1 << 24;
constexpr std::int64_t kMostPatchBytes = 1 << 30;
constexpr int kMostDimensions = 32;
constexpr int kMostComponents = 4096;
constexpr std::size_t kLongestName = 4096;
constexpr int kMostFiles = 1 << 20;
constexpr std::int64_t kMostRows = std::int64_t{1} << 44;
constexpr std::int64_t kMostRowsPerFile = UINT32_MAX;
constexpr std::size_t kLargestRow = 1 << 15;
constexpr std::uint64_t kMostMetadataBytes = 1 << 28;

// Each throws ErrorKind::invalid_argument.
void check_name(std::string_view name, std::string_view of_what);
/// Returns how many values an array of that shape has.
std::int64_t check_shape(const std::vector<std::int64_t>& shape);
void check_attributes(const Attributes& attributes);
void check_patch(const Index3& patch);
/// The geometry and the patch size, without the fields.
void check_grid(const GridInfo& grid);
/// The same for a sparse array, which has only the patches that it lists.
void check_sparse_grid(const GridInfo& grid);
void check_field(const FieldInfo& field);
void check_patch_bytes(const GridInfo& grid, const FieldInfo& field);
void check_position(const FieldInfo& position, std::string_view of_what);
/// Without the checks of each field.
void check_table(const Table& table);
void check_level(const GridInfo& grid, int level);
/// A level-0 box and a level to be read.
void check_request(const GridInfo& grid, const FieldInfo& field, const Box& box, int level);

/// Of one row with all its fields.
std::size_t record_bytes(const TableInfo& info);

/// Such as "field 'T'", with the grid if it has a name.
std::string describe_field(std::string_view grid, std::string_view field);

}  // namespace wavepatch::detail
