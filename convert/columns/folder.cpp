#include "convert/columns/folder.hpp"

#include "convert/arrays/npy.hpp"
#include "convert/columns/folder_record.hpp"
#include "convert/dataset/particle_selection.hpp"
#include "convert/pipeline/file_format.hpp"

namespace wavepatch::convert {
namespace {

using namespace detail;

/// Undoes file_name_of(). A name that it would not have made, such as "50%.npy", is taken as it is.
std::string field_name_of(const fs::path& file) {
  std::string stem = file.stem().string();
  std::string name;
  for (std::size_t i = 0; i < stem.size(); ++i) {
    unsigned char byte = stem[i];
    if (stem[i] == '%' && i + 2 < stem.size()) {
      std::from_chars(&stem[i + 1], &stem[i + 3], byte, 16);
      i += 2;
    }
    name += static_cast<char>(byte);
  }
  return file_name_of(name) == stem + ".npy" ? name : stem;
}

struct ColumnFile {
  fs::path path;
  ArrayLayout layout;
};

ColumnFile open_column(const fs::path& path, bool is_position) {
  const File file(path, File::Access::read);
  const std::uint64_t size = file.size();
  return in_context([&] { return concat("cannot read ", quote_path(path)); },
                    [&] {
                      const ArrayLayout layout = read_npy_column_header(file, is_position);
                      check_data_size(layout, size);
                      return ColumnFile{path, layout};
                    });
}

ParticleColumn read_column(const ColumnFile& column, const std::string& name, const Box& rows) {
  const ArrayLayout& layout = column.layout;
  const std::size_t width = size_of(layout.type);
  ParticleColumn read{name, layout.type, layout.components,
                      Bytes(rows.volume() * width * layout.components)};
  const File file(column.path, File::Access::read);
  Buffer buffer;
  constexpr std::int64_t kRowsAtOnce = 1 << 16;
  for (Box part = rows; part.lo[0] < rows.hi[0]; part.lo[0] = part.hi[0]) {
    part.hi[0] = std::min(part.lo[0] + kRowsAtOnce, rows.hi[0]);
    const std::vector<ConstView> views = load_box(file, layout, part, buffer);
    for (int c = 0; c < layout.components; ++c) {
      copy_box(views[c], packed_view(&read.bytes[c * width], rows, width * layout.components), part,
               width);
    }
  }
  return read;
}

/// By the name of each field. Only those that are wanted will be opened.
std::map<std::string, fs::path> list_columns(const std::string& folder,
                                             const FolderRecord& record) {
  std::map<std::string, fs::path> paths;
  for (const fs::path& path : npy_files_in(folder)) {
    const std::string recorded = record.field_of(path);
    const auto [other, is_new] =
        paths.emplace(recorded.empty() ? field_name_of(path) : recorded, path);
    if (is_new) continue;
    reject(quote_path(other->second), " and ", quote_path(path), " name the same field");
  }
  if (!paths.contains(kPosition)) {
    fail(ErrorKind::not_found, quote(folder), " has no ", kPositionFile,
         ", which holds the positions as N x 2 or N x 3");
  }
  return paths;
}

}  // namespace

std::string file_name_of(std::string_view field) {
  std::string name;
  for (const char c : field) {
    const auto byte = static_cast<unsigned char>(c);
    const bool safe = byte >= ' ' && byte != 0x7f && (c != '.' || !name.empty()) &&
                      std::string_view("%/\\:*?\"<>|").find(c) == std::string_view::npos;
    constexpr std::string_view kDigits = "0123456789ABCDEF";
    name += safe ? concat(c) : concat('%', kDigits[byte / 16], kDigits[byte % 16]);
  }
  return name + ".npy";
}

std::vector<fs::path> npy_files_in(const fs::path& folder) {
  std::vector<fs::path> paths;
  std::error_code error;
  for (const auto& entry : fs::directory_iterator(folder, error)) {
    const bool hidden = entry.path().filename().string().starts_with('.');
    if (!hidden && extension_of(entry.path()) == ".npy") paths.push_back(entry.path());
  }
  check(error, "list the folder", folder);
  std::sort(paths.begin(), paths.end());
  return paths;
}

StepContent describe_particle_folder(const Job& job) {
  const Request& request = job.request;
  const FolderRecord record = FolderRecord::read(request.input);
  const std::map<std::string, fs::path> paths = list_columns(request.input, record);
  std::vector<FieldInfo> fields(1);
  fields[0].name = kPosition;
  for (const auto& [name, path] : paths) {
    if (name != kPosition) fields.emplace_back().name = name;
  }
  fields = chosen_fields(fields, request.fields, quote(request.input));

  StepContent source;
  std::vector<ColumnFile> columns;
  for (FieldInfo& field : fields) {
    const ColumnFile& column =
        columns.emplace_back(open_column(paths.at(field.name), columns.empty()));
    const std::int64_t count = column.layout.size[0];
    if (count != columns[0].layout.size[0]) {
      reject(quote_path(column.path), " has ", count, " rows, but there are ",
             columns[0].layout.size[0], " positions; name the other fields with --field to leave ",
             "it out");
    }
    if (request.fields.empty() && record.field_of(column.path).empty() &&
        record.is_unchanged(column.path)) {
      reject(quote_path(column.path), " is older than the particles beside it, so its rows ",
             "may be in another order; name the fields to take with --field");
    }
    field.type = column.layout.type;
    field.components = column.layout.components;
    source.bytes += count * field.components * size_of(field.type);
  }
  source.files = columns.size();
  source.info.particles.push_back({request.particles.value_or(""), 0, fields, {}, {}});
  source.load_particles = [columns, fields](int /*set*/, int part, int parts) {
    const std::int64_t count = columns[0].layout.size[0];
    const Box rows{{count * part / parts, 0, 0}, {count * (part + 1) / parts, 1, 1}};
    Particles particles{rows.volume(), {}};
    for (std::size_t i = 0; i < columns.size(); ++i) {
      particles.columns.push_back(read_column(columns[i], fields[i].name, rows));
    }
    return particles;
  };
  return source;
}

}  // namespace wavepatch::convert
