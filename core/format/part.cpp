#include "core/format/part.hpp"

#include "core/format/version_1.hpp"
#include "wavepatch/support/text.hpp"

namespace wavepatch::detail {

std::string Table::title() const {
  return concat(nouns.table, ' ', quote(info.name));
}

std::string data_file_name(std::int64_t file) {
  return concat("data-", file, ".bin");
}

std::string table_file_name(std::int64_t table, std::int64_t file, int version) {
  return concat(version == 1 ? kVersion1TablePrefix : "table-", table, '-', file, ".bin");
}

std::string table_overview_name(std::int64_t table) {
  return concat("overview-", table, ".bin");
}

std::string chunk_file_name(std::int64_t list, std::int64_t file) {
  return concat("chunks-", list, '-', file, ".bin");
}

std::vector<NamedFile> list_files(const Part& part) {
  std::vector<NamedFile> files;
  files.reserve(part.files.size());
  for (const FileRecord& file : part.files) {
    files.push_back({data_file_name(std::ssize(files)), &file});
  }
  for (std::int64_t table = 0; table < std::ssize(part.tables); ++table) {
    std::int64_t number = 0;
    for (const FileRecord& file : part.tables[table].files) {
      files.push_back({table_file_name(table, number++, part.version), &file});
    }
  }
  for (std::int64_t list = 0; list < std::ssize(part.chunk_lists); ++list) {
    std::int64_t number = 0;
    for (const FileRecord& file : part.chunk_lists[list].files)
      files.push_back({chunk_file_name(list, number++), &file});
  }
  return files;
}

PatchShape shape_of(const FieldInfo& field, int base_level) {
  PatchShape shape{.type = field.type, .base_level = base_level};
  if (field.fill) shape.fill = to_sample(*field.fill, field.type);
  return shape;
}

}  // namespace wavepatch::detail
