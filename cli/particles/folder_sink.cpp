#include "cli/formats/npy.hpp"
#include "cli/formats/staged_files.hpp"
#include "cli/particles/column_files.hpp"
#include "cli/particles/folder.hpp"
#include "core/util/checksum.hpp"

namespace wavepatch::cli {
namespace {

using namespace detail;

/// Leaves room, in 255 bytes, for the ending of a staged file.
constexpr std::size_t kLongestFileName = 230;

std::string fitting_file_name(const std::string& field, std::set<std::string>& warnings) {
  std::string name = file_name_of(field);
  if (name.size() <= kLongestFileName) return name;
  name.resize(kLongestFileName - 21);
  while (!is_utf8(name)) name.pop_back();
  name += concat('~', hex(checksum(bytes_of(field))), ".npy");
  warnings.insert(
      concat("the name ", quote(field), " is too long for a file, which is called ", quote(name)));
  return name;
}

/// The .npy files that the output replaces. Any that stayed would pass for attributes.
std::vector<fs::path> replaced_files(const Arguments& arguments) {
  const fs::path folder = arguments.output;
  if (!path_exists(folder)) return {};
  if (!fs::is_directory(folder)) fail(ErrorKind::exists, quote(folder.string()), " is no folder");
  std::vector<fs::path> files = npy_files_in(folder);
  if (!files.empty() && !path_exists(folder / kPositionFile)) {
    fail(ErrorKind::exists, quote(files[0].string()),
         " would pass for an attribute; write the particles to a folder of their own");
  }
  if (!files.empty() && arguments.write.mode != Mode::overwrite) {
    fail(ErrorKind::exists, quote(folder.string()),
         " has particles; give --overwrite to replace all its .npy files");
  }
  return files;
}

void write_files(const ParticleExtraction& work, const std::vector<FieldInfo>& fields,
                 ParticleOutput& output) {
  const StagedFiles staged(work.ranks, output.files, work.arguments.write.mode);
  std::vector<std::string> paths;
  paths.reserve(output.files.size());
  for (const std::string& file : output.files) paths.push_back(staged.stand_in(file));
  if (!work.selection.fields.empty()) output.count = write_columns(work, paths, kNpyHeaderBytes);
  work.ranks.first_does([&] {
    for (std::size_t i = 0; i < paths.size(); ++i) {
      File file(paths[i], File::Access::update);
      file.write(0,
                 bytes_of(npy_header({fields[i].type, {output.count}, 1, fields[i].components})));
      file.close(false);
    }
  });
  staged.publish();
}

}  // namespace

ParticleOutput write_particle_folder(const ParticleExtraction& work) {
  const fs::path folder = work.arguments.output;
  const std::vector<FieldInfo> fields = with_position(work.selection.fields);
  ParticleOutput output;
  for (const FieldInfo& field : fields) {
    output.files.push_back((folder / fitting_file_name(field.name, output.warnings)).string());
  }
  std::vector<fs::path> replaced;
  bool made = false;
  work.ranks.first_does([&] {
    replaced = replaced_files(work.arguments);
    std::error_code error;
    made = fs::create_directory(folder, error);
    check(error, "create the folder", folder);
  });
  try {
    write_files(work, fields, output);
  } catch (const Error&) {
    std::error_code ignored;
    if (made) fs::remove(folder, ignored);
    throw;
  }
  work.ranks.first_does([&] {
    for (const fs::path& old : replaced) {
      // By identity, since a file system may ignore case.
      const auto is_it = [&](const std::string& file) { return fs::equivalent(file, old); };
      if (std::none_of(output.files.begin(), output.files.end(), is_it)) remove_file(old);
    }
  });
  return output;
}

}  // namespace wavepatch::cli
