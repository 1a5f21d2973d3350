#include "convert/columns/column_files.hpp"
#include "convert/pipeline/input_source.hpp"
#include "convert/staging/staged_files.hpp"
#include "convert/vtk/vtk_sink.hpp"
#include "convert/vtk/vtk_xml.hpp"
#include "wavepatch/convert/summary.hpp"
#include "wavepatch/support/file.hpp"

namespace wavepatch::convert {
namespace {

using namespace detail;

constexpr std::int64_t kCopyBytes = 8 << 20;

/// Has `fill(first, out)` make this rank's share of an array's rows, a few megabytes at a time.
template <class Fill>
void write_share(const Ranks& ranks, SharedFiles& output, std::uint64_t offset, std::int64_t count,
                 std::int64_t row_bytes, const Fill& fill) {
  const std::int64_t start = count * ranks.rank() / ranks.size();
  const std::int64_t end = count * (ranks.rank() + 1) / ranks.size();
  const std::int64_t at_once = kCopyBytes / row_bytes + 1;
  Bytes rows;
  output.in_parts((end - start + at_once - 1) / at_once, [&](std::size_t part) {
    const std::int64_t first = start + static_cast<std::int64_t>(part) * at_once;
    rows.resize(std::min(at_once, end - first) * row_bytes);
    fill(first, std::span(rows));
    output.write(0, offset + first * row_bytes, rows);
  });
}

/// Rows that are stored narrower, as 2D positions are, end in zeros.
void copy_column(const Ranks& ranks, const fs::path& column, const FieldInfo& field, int components,
                 std::int64_t count, SharedFiles& output, std::uint64_t offset) {
  const auto width = static_cast<std::int64_t>(size_of(field.type));
  const std::int64_t stored = width * field.components;
  const std::int64_t wide = width * components;
  write_share(ranks, output, offset, count, wide,
              [&](std::int64_t first, std::span<std::byte> out) {
                const std::int64_t rows = std::ssize(out) / wide;
                File(column, File::Access::read).read(first * stored, out.first(rows * stored));
                for (std::int64_t row = rows - 1; wide > stored && row >= 0; --row) {
                  std::memmove(&out[row * wide], &out[row * stored], stored);
                  std::memset(&out[row * wide + stored], 0, wide - stored);
                }
              });
}

/// A vertex for each point, without which ParaView draws nothing.
void write_vertices(const Ranks& ranks, std::int64_t count, SharedFiles& output,
                    std::span<const std::uint64_t> offsets) {
  const auto width = static_cast<std::int64_t>(size_of(vertex_type(count)));
  for (const int start : {0, 1}) {
    write_share(ranks, output, offsets[start], count, width,
                [&](std::int64_t first, std::span<std::byte> out) {
                  for (std::int64_t at = 0, n = first + start; at < std::ssize(out); at += width) {
                    std::memcpy(&out[at], &n, width);
                    ++n;
                  }
                });
  }
}

// An array's place depends on the count, which is known only after filtering. So the columns go to
// files of their own first.
ParticleOutput write_vtp_file(const ParticleExtraction& work) {
  const Ranks& ranks = work.ranks;
  const std::string& path = work.request.output;
  const std::vector<FieldInfo> fields = with_position(work.selection.fields);
  vtk_points_frame(fields, 0, work.time);  // Refuses names that XML cannot hold, before any work.
  StagedFiles staged(ranks, {path}, work.request.write);

  const int columns = static_cast<int>(work.selection.fields.size());
  ranks.first_does([&] {
    for (int i = 0; i < columns; ++i) write_new_file(staged.scratch(i), {}, false);
  });
  SharedFiles scratch(ranks, [&](int column) { return staged.scratch(column); });
  const std::int64_t count = write_columns(work, scratch, 0);
  scratch.close(false);

  const VtkFrame frame = vtk_points_frame(fields, count, work.time);
  ranks.first_does([&] { write_frame(frame, staged.files(), 0); });
  for (int i = 0; i < columns; ++i) {
    copy_column(ranks, staged.scratch(i), fields[i], i == 0 ? 3 : fields[i].components, count,
                staged.files(), frame.offsets[i]);
    // So that the disk needs room for only one array twice.
    ranks.first_does([&] { remove_file(staged.scratch(i)); });
  }
  write_vertices(ranks, count, staged.files(), std::span(frame.offsets).last(2));
  staged.publish();
  return {count, {path}};
}

}  // namespace

Summary write_vtp(const Job& job, InputSource& source) {
  bool is_mesh = false;
  job.ranks.all_do([&] {
    const StepInfo step = source.dataset()->step(source.steps()[0]).info();
    const Request& request = job.request;
    const bool has_meshes = !step.unstructured.empty() || !step.curvilinear.empty();
    if (request.particles || request.selects_particles()) return;
    is_mesh = request.grid || (has_meshes && step.particles.empty());
    if (!is_mesh && std::ranges::any_of(step.unstructured, &UnstructuredInfo::is_poly_data))
      reject("step ", step.step,
             " has poly data and particles, so choose with --grid or --particles");
  });
  if (is_mesh) return write_vtk_files(job, source);
  return extract_particles(job, source, write_vtp_file);
}

}  // namespace wavepatch::convert
