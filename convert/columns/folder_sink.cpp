#include "convert/arrays/npy.hpp"
#include "convert/columns/column_files.hpp"
#include "convert/columns/folder.hpp"
#include "convert/columns/folder_record.hpp"
#include "convert/columns/formats.hpp"
#include "convert/pipeline/box_source.hpp"
#include "convert/staging/staged_files.hpp"
#include "wavepatch/convert/summary.hpp"
#include "wavepatch/support/checksum.hpp"

namespace wavepatch::convert {
namespace {

using namespace detail;

/// The folder's record keeps the whole name.
std::string fitting_file_name(const std::string& field) {
  constexpr std::size_t kLongest = 255;
  std::string name = file_name_of(field);
  if (name.size() <= kLongest) return name;
  const std::string ending = concat('~', hex(checksum(bytes_of(field))), ".npy");
  name.resize(kLongest - ending.size());
  while (!is_utf8(name)) name.pop_back();
  return name + ending;
}

void check_folder(const fs::path& folder, Mode mode) {
  if (!fs::is_directory(folder)) fail(ErrorKind::exists, quote_path(folder), " is no folder");
  const std::vector<fs::path> files = npy_files_in(folder);
  if (files.empty()) return remove_file(folder / FolderRecord::kFileName);
  FolderRecord::read(folder);  // Refuses a damaged one before any work.
  if (!path_exists(folder / kPositionFile) &&
      !StagedFiles::was_killed_while_publishing(folder / kPositionFile)) {
    fail(ErrorKind::exists, quote(files[0].string()),
         " would pass for an attribute; write the particles to a folder of their own");
  }
  if (mode != Mode::overwrite) {
    fail(ErrorKind::exists, quote_path(folder), " has particles; give --overwrite to replace them");
  }
}

/// Returns the files of an earlier extraction that nothing replaces, which would pass for
/// attributes. The user's own stay, and are entered in `record`.
std::vector<fs::path> sort_out_files(const fs::path& folder, FolderRecord& record,
                                     ParticleOutput& output) {
  const FolderRecord earlier = FolderRecord::read(folder);
  std::vector<fs::path> obsolete;
  for (const fs::path& old : npy_files_in(folder)) {
    // By identity too, since a file system may ignore case.
    const auto replaces_it = [&](const fs::path& file) {
      std::error_code ignored;
      return file == old || (lower_case(file.string()) == lower_case(old.string()) &&
                             fs::equivalent(file, old, ignored));
    };
    if (std::ranges::any_of(output.files, replaces_it)) continue;
    if (!earlier.field_of(old).empty() && earlier.is_unchanged(old)) {
      obsolete.push_back(old);
    } else {
      record.add(old, "");
      output.kept_files.push_back(old.string());
    }
  }
  return obsolete;
}

void write_files(const ParticleExtraction& work, const std::vector<FieldInfo>& fields,
                 ParticleOutput& output) {
  const fs::path folder = work.request.output;
  const int columns = static_cast<int>(fields.size());
  std::vector<std::string> paths = output.files;
  paths.push_back((folder / FolderRecord::kFileName).string());
  StagedFiles staged(work.ranks, paths, work.request.write);
  output.count = write_columns(work.ranks, work.request, rows_of(work.selection), staged.files(),
                               kNpyHeaderBytes, work.progress);
  work.ranks.first_does([&] {
    for (int i = 0; i < columns; ++i) {
      const ArrayLayout layout{fields[i].type, {output.count}, 1, fields[i].components};
      staged.files().write(i, 0, bytes_of(npy_header(layout)));
    }
  });
  staged.files().close(work.request.write.sync);

  std::vector<fs::path> obsolete;
  work.ranks.first_does([&] {
    FolderRecord record;
    for (int i = 0; i < columns; ++i) {
      // Opening it makes NFS fetch the size and the time that other nodes have given it.
      const File current(staged.staged_path(i), File::Access::read);
      record.add(staged.staged_path(i), fields[i].name);
    }
    obsolete = sort_out_files(folder, record, output);
    staged.files().write(columns, 0, bytes_of(record.text()));
  });
  staged.publish(obsolete);
}

ParticleOutput write_particle_folder(const ParticleExtraction& work) {
  const fs::path folder = work.request.output;
  const std::vector<FieldInfo> fields = with_position(work.selection.fields);
  ParticleOutput output;
  for (const FieldInfo& field : fields) {
    output.files.push_back((folder / fitting_file_name(field.name)).string());
  }
  std::uint64_t is_new = 0;
  work.ranks.first_does([&] {
    is_new = path_exists(folder) ? 0 : 1;
    if (is_new == 0) check_folder(folder, work.request.write.mode);
  });
  work.ranks.sum({&is_new, 1});
  const auto remove_if_new_and_empty = [&] {
    std::error_code ignored;
    if (is_new != 0) fs::remove(folder, ignored);
  };
  const OnInterruption removal(remove_if_new_and_empty);
  try {
    work.ranks.first_does([&] {
      std::error_code error;
      without_interruption([&] { fs::create_directory(folder, error); });
      check(error, "create the folder", folder);
    });
    write_files(work, fields, output);
  } catch (const Error&) {
    if (work.ranks.rank() == 0) remove_if_new_and_empty();
    throw;
  }
  return output;
}

void check_folder_is_named(const Request& request) {
  if (request.particles) return;
  throw UsageError(quote(request.input), " has particles; name them with --particles NAME");
}

}  // namespace

FileFormat particle_folder_format() {
  return {.name = "a folder of .npy files",
          .holds_grids = false,
          .holds_particles = true,
          .open = open_file<describe_particle_folder>,
          .write =
              [](const Job& job, InputSource& source) {
                return extract_particles(job, source, write_particle_folder);
              },
          .check_input = check_folder_is_named};
}

}  // namespace wavepatch::convert
