#include "convert/vtk/mesh_files.hpp"
#include "convert/vtk/vtk_elements.hpp"
#include "convert/vtk/vtk_xml.hpp"
#include "wavepatch/support/file.hpp"

namespace wavepatch::convert {
namespace {

using namespace detail;

/// Rows that are stored narrower, as 2D positions are, end in zeros.
VtkFileWriter::Fill column_in(const fs::path& path, const FieldInfo& field, int components) {
  const auto width = static_cast<std::int64_t>(size_of(field.type));
  return [=, stored = width * field.components, wide = width * components](
             std::uint64_t at, std::span<std::byte> out) {
    const std::int64_t rows = std::ssize(out) / wide;
    File(path, File::Access::read).read(at / wide * stored, out.first(rows * stored));
    for (std::int64_t row = rows - 1; wide > stored && row >= 0; --row) {
      std::memmove(&out[row * wide], &out[row * stored], stored);
      std::memset(&out[row * wide + stored], 0, wide - stored);
    }
  };
}

VtkFileWriter::Fill counting_from(std::uint64_t start, Type type) {
  return [start, width = size_of(type)](std::uint64_t at, std::span<std::byte> out) {
    std::uint64_t number = start + at / width;
    for (std::size_t place = 0; place < out.size(); place += width, ++number)
      std::memcpy(&out[place], &number, width);
  };
}

// An array's size depends on the count, which is known only after filtering. So the columns go to
// files of their own first.
std::int64_t write_points(const Job& job, const ParticleRows& rows, const std::string& step_values,
                          const MeshOutput& output) {
  const Ranks& ranks = job.ranks;
  const std::vector<FieldInfo> fields = with_position(rows.fields);
  const int columns = static_cast<int>(fields.size());
  std::int64_t count = 0;
  output.scratch.make(columns, [&](SharedFiles& files) {
    count = write_columns(ranks, job.request, rows, files, 0,
                          [&](double part) { output.progress(part / 2); });
  });
  VtkFileWriter file(vtk_points_frame(job.request, fields, count, step_values), output.files,
                     output.first);
  int written = 0;
  const Progress progress = [&](double part) {
    output.progress((1 + (written + part) / (columns + 2)) / 2);
  };
  for (; written < columns; ++written) {
    const FieldInfo& field = fields[written];
    file.write_together(
        ranks, column_in(output.scratch.path(written), field, written == 0 ? 3 : field.components),
        progress);
    // So that the disk needs room for only one array twice.
    output.scratch.remove(written);
  }
  // A vertex for each point, without which ParaView draws nothing.
  for (; written < columns + 2; ++written)
    file.write_together(ranks, counting_from(written - columns, vertex_type(count)), progress);
  ranks.first_does([&] { file.finish(); });
  return count;
}

}  // namespace

MeshFiles point_files(const Job& job, const std::string& name, const ParticleRows& rows,
                      const FileChoice& choice) {
  // Refuses names that XML cannot hold, before any work.
  vtk_points_frame(job.request, with_position(rows.fields), 0, "");
  return {.name = name,
          .paths = {choice.path(0, ".vtp")},
          .work = static_cast<double>(rows.most) * values_per_sample(rows.fields),
          .write = [&job, rows, values = choice.step_values](const MeshOutput& output) {
            return write_points(job, rows, *values, output);
          }};
}

}  // namespace wavepatch::convert
