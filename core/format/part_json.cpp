#include "core/format/part_json.hpp"

#include "core/format/index_space.hpp"
#include "wavepatch/support/limits.hpp"

namespace wavepatch::detail {
namespace {

Json file_to_json(const FileRecord& file) {
  return {{"size", file.size},
          {"directory_size", file.directory_size},
          {"directory_checksum", hex(file.directory_checksum)}};
}

FileRecord file_from_json(const Json& json) {
  return {get_byte_count(json.at("size")),
          get_byte_count(json.at("directory_size")),
          get_hex(json.at("directory_checksum")),
          {}};
}

Json array_to_json(const PatchArray& array) {
  Json json = index_space_to_json(array);
  json["base_level"] = array.base_level;
  json["fields"] = Json::array();
  for (std::size_t f = 0; f < array.grid.fields.size(); ++f) {
    Json& field = json["fields"].emplace_back(stored_field_to_json(array.grid.fields[f]));
    if (const std::optional<OverviewRecord>& overview = array.overviews[f]) {
      field["overview"] = {{"level", overview->level},
                           {"offset", overview->offset},
                           {"size", overview->size},
                           {"checksum", hex(overview->checksum)}};
    }
  }
  return json;
}

PatchArray array_from_json(const Json& json) {
  PatchArray array = index_space_from_json(json);
  GridInfo& grid = array.grid;
  array.base_level = static_cast<int>(get_integer(json.at("base_level"), 0, grid.max_level()));
  for (const Json& field : json.at("fields")) {
    check_patch_bytes(grid, grid.fields.emplace_back(stored_field_from_json(field)));
    std::optional<OverviewRecord>& overview = array.overviews.emplace_back();
    if (const auto found = field.find("overview"); found != field.end()) {
      overview = {static_cast<int>(get_integer(found->at("level"), 0, grid.max_level())),
                  get_byte_count(found->at("offset")), get_byte_count(found->at("size")),
                  get_hex(found->at("checksum"))};
    }
  }
  return array;
}

Json data_file_to_json(const FileRecord& file) {
  Json json = file_to_json(file);
  json["runs"] = Json::array();
  for (const Run& run : file.runs) {
    json["runs"].push_back({{"array", run.array},
                            {"first", run.first},
                            {"count", run.count},
                            {"box", Json::array({run.box.lo, run.box.hi})}});
  }
  return json;
}

void parse_data_files(const Json& files, Part& part) {
  expect(files.size() <= kMostFiles, "there are more files than the limit");
  std::vector<std::int64_t> covered(part.arrays.size());
  for (const Json& json : files) {
    FileRecord& file = part.files.emplace_back(file_from_json(json));
    for (const Json& entry : json.at("runs")) {
      const int lowest = file.runs.empty() ? 0 : file.runs.back().array + 1;
      Run& run = file.runs.emplace_back();
      run.array = static_cast<int>(get_integer(entry.at("array"), lowest, std::ssize(covered) - 1));
      run.first = get_integer(entry.at("first"), covered[run.array], covered[run.array]);
      run.count = get_integer(entry.at("count"), 1, kMostPatches);
      for (int axis = 0; axis < 3; ++axis) {
        run.box.lo[axis] = get_integer(entry.at("box").at(0).at(axis), 0, kMostPointsPerAxis);
        run.box.hi[axis] = get_integer(entry.at("box").at(1).at(axis), 0, kMostPointsPerAxis);
      }
      covered[run.array] += run.count;
    }
  }
  for (std::size_t a = 0; a < covered.size(); ++a) {
    expect(covered[a] == part.arrays[a].patches().count(), "the files do not cover every patch");
  }
}

Json table_to_json(const Table& table) {
  Json json{{"count", table.info.count}, {"fields", Json::array()}, {"files", Json::array()}};
  for (const FieldInfo& field : table.info.fields) {
    json["fields"].push_back(stored_field_to_json(field));
  }
  for (std::size_t f = 0; f < table.files.size(); ++f) {
    Json& file = json["files"].emplace_back(file_to_json(table.files[f]));
    file["count"] = table.info.files[f].count;
    for (const Interval& range : table.info.files[f].box) {
      file["box"].push_back(interval_to_json(range));
    }
  }
  if (table.overview) {
    json["overview"] = file_to_json(table.overview->file);
    json["overview"]["count"] = table.overview->info.count;
  }
  return json;
}

Table table_from_json(const Json& json) {
  Table table;
  TableInfo& info = table.info;
  for (const Json& field : json.at("fields")) info.fields.push_back(stored_field_from_json(field));
  expect(json.at("files").size() <= kMostFiles, "there are more files than the limit");
  for (const Json& entry : json.at("files")) {
    TableFileInfo& file = info.files.emplace_back();
    file.stored_bytes = table.files.emplace_back(file_from_json(entry)).size;
    info.count += file.count = get_integer(entry.at("count"), 1, kMostRowsPerFile);
    for (int axis = 0; axis < 3; ++axis) {
      file.box[axis] = interval_from_json(entry.at("box").at(axis));
    }
  }
  get_integer(json.at("count"), info.count, info.count);
  if (const auto found = json.find("overview"); found != json.end())
    table.overview = {{get_integer(found->at("count"), 1, info.count)}, file_from_json(*found)};
  check_table(table);
  return table;
}

Json chunk_list_to_json(const ChunkList& list) {
  Json json{{"streams", list.ranges_per_chunk}, {"files", Json::array()}};
  for (const FileRecord& file : list.files)
    json["files"].emplace_back(file_to_json(file))["count"] = file.runs[0].count;
  return json;
}

ChunkList chunk_list_from_json(const Json& json) {
  ChunkList list;
  for (const Json& ranges : json.at("streams"))
    list.ranges_per_chunk.push_back(static_cast<int>(get_integer(ranges, 0, kMostComponents + 1)));
  expect(json.at("files").size() <= kMostFiles, "there are more files than the limit");
  for (const Json& entry : json.at("files")) {
    const std::int64_t count = get_integer(entry.at("count"), 1, kMostPatches - list.count);
    list.files.emplace_back(file_from_json(entry)).runs = {{0, list.count, count, {}}};
    list.count += count;
  }
  return list;
}

}  // namespace

Json part_to_json(const Part& part) {
  Json json{{"version", part.version},          {"curve", to_string(part.order)},
            {"layout", to_string(part.layout)}, {"arrays", Json::array()},
            {"files", Json::array()},           {"tables", Json::array()}};
  for (const PatchArray& array : part.arrays) json["arrays"].push_back(array_to_json(array));
  for (const FileRecord& file : part.files) json["files"].push_back(data_file_to_json(file));
  for (const Table& table : part.tables) json["tables"].push_back(table_to_json(table));
  for (const ChunkList& list : part.chunk_lists)
    json["chunk_lists"].push_back(chunk_list_to_json(list));
  return json;
}

Part part_from_json(const Json& json) {
  Part part;
  const std::int64_t version = get_integer(json.at("version"), 1, INT64_MAX);
  if (version > kFormatVersion) refuse_version(version);
  part.version = static_cast<int>(version);
  part.order = get_enum<Order>(json.at("curve"));
  part.layout = get_enum<Layout>(json.at("layout"));
  for (const Json& array : json.at("arrays")) part.arrays.push_back(array_from_json(array));
  parse_data_files(json.at("files"), part);
  for (const Json& table : json.at("tables")) part.tables.push_back(table_from_json(table));
  for (const Json& list : json.value("chunk_lists", Json::array()))
    part.chunk_lists.push_back(chunk_list_from_json(list));
  return part;
}

}  // namespace wavepatch::detail
