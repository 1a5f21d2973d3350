#include "writer/declare/declare.hpp"

#include <bit>

#include "idx/write/describe.hpp"
#include "meshes/describe.hpp"
#include "meshes/kinds.hpp"
#include "wavepatch/support/limits.hpp"
#include "wavepatch/support/path.hpp"
#include "writer/options/checks.hpp"

namespace wavepatch::idx {
namespace {

using namespace detail;

void check_idx_options(const std::filesystem::path& path, const IdxOptions& options) {
  if (path.extension() != ".idx") reject("the name ", quote_path(path), " must end in .idx");
  if (options.samples_per_block < 2 ||
      !std::has_single_bit(static_cast<std::uint64_t>(options.samples_per_block))) {
    reject("the samples per block are a power of two from 2 up, not ", options.samples_per_block);
  }
  if (options.blocks_per_file < 1 || options.blocks_per_file > kMostBlocksPerFile) {
    reject("a file has 1 to ", kMostBlocksPerFile, " blocks, not ", options.blocks_per_file);
  }
  if (options.compression != IdxCompression::raw && options.compression != IdxCompression::zip) {
    reject("the compression is neither raw nor zip");
  }
  if (options.compression == IdxCompression::zip && !options.aggregate) {
    reject("zip needs aggregation, since a block is compressed whole");
  }
  if (options.overwrite_after < 1)
    reject("overwrite_after is 1 or more, not ", options.overwrite_after);
  if (options.repeat == Repeat::rewind) reject("IDX cannot set steps aside; replace them instead");
}

void refuse_extras(const OutputStep& step) {
  for (const OutputGrid& grid : step.grids) {
    for (const OutputField& field : grid.fields) {
      if (!field.options.bound().is_exact()) {
        reject("IDX is lossless, and ", describe_field(grid.name, field.name), " has a tolerance");
      }
    }
  }
}

void check_shape(const StepInfo& step) {
  if (step.step > kLastStep) reject("IDX numbers steps up to ", kLastStep, ", not ", step.step);
  for (const MeshInfo& mesh : step.meshes) {
    if (mesh.kind != kGridKind)
      reject("IDX cannot hold ", mesh.kind, ", and the step has the ",
             mesh.kind == kParticleKind ? "set " : "mesh ", quote(mesh.name));
  }
  if (step.grids.size() != 1) {
    reject("IDX holds one grid, and the step has ", list_names(step.grids));
  }
  const GridInfo& grid = step.grids[0];
  if (grid.geometry.rectilinear()) reject("IDX holds uniform grids, and this one is rectilinear");
  if (grid.geometry.is_rotated())
    reject("IDX holds grids along x, y and z, and this one is rotated");
  if (grid.fields.empty()) reject("IDX needs a field, and the grid has none");
  for (const FieldInfo& field : grid.fields) {
    if (field.centering == grid.fields[0].centering) continue;
    reject("IDX has one size for all fields, but ", quote(grid.fields[0].name), " is on ",
           grid.fields[0].centering, "s and ", quote(field.name), " on ", field.centering,
           "s; write them to a dataset each");
  }
}

}  // namespace

void declare_options(const Ranks& ranks, const std::filesystem::path& path,
                     const IdxOptions& options) {
  ranks.all_do([&] { check_idx_options(path, options); });
  detail::declare_options(ranks, path,
                          {.mode = options.mode,
                           .repeat = options.repeat,
                           .buffer_bytes = options.buffer_bytes,
                           .threads = options.threads,
                           .sync = options.sync,
                           .attributes = options.attributes});
  const std::string mine = concat(
      options.samples_per_block, " samples per block, ", options.blocks_per_file,
      " blocks per file, ", options.compression == IdxCompression::zip ? "zip" : "raw",
      options.aggregate ? "" : ", no aggregation",
      options.overwrite_after > 1 ? concat(", overwriting after ", options.overwrite_after) : "");
  std::string first = mine;
  ranks.broadcast(first);
  ranks.all_do([&] {
    if (mine != first) reject("the ranks disagree on the options: ", first, " and ", mine);
  });
}

StepWork declare_step(const Ranks& ranks, const OutputStep& step) {
  ranks.all_do([&] { refuse_extras(step); });
  MeshPlans plans;
  StepWork work = detail::declare_step(ranks, step, {}, declare_all_kinds, plans);
  check_shape(describe_step(work.metadata));
  return work;
}

}  // namespace wavepatch::idx
