#pragma once

#include <cstdint>
#include <memory>
#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <string>
#include <vector>

#include "core/codec/component.hpp"
#include "core/format/version.hpp"
#include "core/geometry/patch_grid.hpp"
#include "wavepatch/info.hpp"

// The kinds of storage, patch arrays, tables and chunk lists, of which every kind of mesh is made.
namespace wavepatch::detail {

/// JSON that only a kind of mesh understands, such as where the points of a grid are.
using Description = std::shared_ptr<const nlohmann::json>;

/// Consecutive patches along one array's curve.
struct Run {
  int array = 0;
  std::int64_t first = 0;
  std::int64_t count = 0;
  /// Around their points.
  Box box;
};

struct FileRecord {
  std::uint64_t size = 0;
  std::uint64_t directory_size = 0;
  std::uint64_t directory_checksum = 0;
  /// A table's file has none.
  std::vector<Run> runs;
};

/// Where a field's coarsest levels are in the overview file.
struct OverviewRecord {
  int level = 0;
  std::uint64_t offset = 0;
  std::uint64_t size = 0;
  std::uint64_t checksum = 0;
};

/// A box of a sparse array that its mesh knows by other indices, such as one refinement.
struct ArraySheet {
  std::string title;
  Box box;
  /// The array's index minus the mesh's.
  Index3 shift;
};

/// The patches of an array that has samples only in some places.
struct SparsePatches {
  /// In the order of the files. Each lies within one whole patch of the array, which holds no
  /// other.
  BoxList boxes;
  /// Only the box of this size at the origin has levels, since only its patches start where whole
  /// ones do.
  Index3 leveled{};
  /// They are not stored, but come from the mesh.
  std::vector<ArraySheet> sheets{};
};

/// Fields on a box of indices, cut into patches.
struct PatchArray {
  /// Only its size, patch and fields are stored. The rest comes from its mesh.
  GridInfo grid;
  int base_level = 0;
  /// By field.
  std::vector<std::optional<OverviewRecord>> overviews{};
  std::optional<SparsePatches> sparse{};

  [[nodiscard]] PatchGrid patches(Centering centering = Centering::point) const {
    return sparse ? PatchGrid(grid, centering, sparse->boxes) : PatchGrid(grid, centering);
  }

  /// The samples that have levels above 0.
  [[nodiscard]] Box leveled(Centering centering) const {
    return sparse ? Box{{}, sparse->leveled} : grid.geometry.extent(centering);
  }
};

/// What messages call a table and one of its rows. A kind of mesh gives its own words.
struct TableNouns {
  std::string table = "table";
  std::string row = "row";
};

/// A table's file with a copy of the first rows of its order, leaf after leaf.
struct TableOverview {
  TableFileInfo info{};
  FileRecord file{};
};

struct Table {
  /// Its name and attributes come from its mesh.
  TableInfo info{};
  /// One for each of `info.files`.
  std::vector<FileRecord> files{};
  TableNouns nouns{};
  std::optional<TableOverview> overview{};

  /// Where files are opened by their number, the overview has this one.
  [[nodiscard]] std::size_t overview_number() const { return files.size(); }
  /// Such as "table 'probes'".
  [[nodiscard]] std::string title() const;
};

/// Chunks that their kind of mesh encodes itself. Each has bytes and ranges in every stream.
struct ChunkList {
  /// By stream.
  std::vector<int> ranges_per_chunk{};
  std::int64_t count = 0;
  /// Each has one run, of which `first` and `count` say which chunks it holds.
  std::vector<FileRecord> files{};
};

/// What one folder stores. A step has a part of its own, and may share others with other steps.
struct Part {
  int version = kFormatVersion;
  /// Of a shared part.
  Description description{};
  Order order = Order::hilbert;
  Layout layout = Layout::level;
  std::vector<PatchArray> arrays{};
  /// They hold the patches of all arrays.
  std::vector<FileRecord> files{};
  std::vector<Table> tables{};
  std::vector<ChunkList> chunk_lists{};
};

constexpr const char* kOverviewName = "overview.bin";
/// With more files than this, a first picture is read from an overview.
constexpr std::size_t kMostFilesWithoutOverview = 16;
std::string table_overview_name(std::int64_t table);
std::string data_file_name(std::int64_t file);
std::string table_file_name(std::int64_t table, std::int64_t file, int version = kFormatVersion);
std::string chunk_file_name(std::int64_t list, std::int64_t file);

struct NamedFile {
  std::string name;
  const FileRecord* record;
};
/// The files of its arrays, of its tables and of its chunk lists.
std::vector<NamedFile> list_files(const Part& part);

/// The shape of a field's patches, with the size still to be set.
PatchShape shape_of(const FieldInfo& field, int base_level);

}  // namespace wavepatch::detail
