#include "convert/vtk/module/xml_collections.hpp"

#include <vtkDataSet.h>
#include <vtkInformation.h>
#include <vtkMultiBlockDataSet.h>
#include <vtkMultiPieceDataSet.h>

#include <cmath>

#include "convert/pipeline/file_format.hpp"
#include "convert/vtk/module/xml_cells.hpp"

namespace wavepatch::convert {
namespace {

using namespace detail;

/// Reads this rank's share of the files of one collection, which it gets in their order.
class ListedFiles {
 public:
  ListedFiles(Request request, std::int64_t count, int rank, int ranks)
      : request_(std::move(request)),
        own_(share_of_list(count, rank, ranks)),
        rank_(rank),
        ranks_(ranks) {}

  /// Null if this rank has nothing of it. All ranks share a file that lists others.
  vtkSmartPointer<vtkDataObject> read(const fs::path& path) {
    const std::string extension = extension_of(path);
    const bool is_shared = extension.starts_with(".pvt") || extension == ".vtm";
    const std::int64_t number = next_++;
    if (!is_shared && (number < own_.first || number >= own_.second)) return nullptr;
    request_.input = path.string();
    InputShare part = in_context([&] { return concat("its file ", quote(path.string())); },
                                 [&] {
                                   return read_vtk_input(request_, is_shared ? rank_ : 0,
                                                         is_shared ? ranks_ : 1, false);
                                 });
    std::ranges::copy(part.files, std::back_inserter(files));
    return part.data;
  }

  std::vector<fs::path> files;

 private:
  Request request_;
  std::pair<std::int64_t, std::int64_t> own_;
  std::int64_t next_ = 0;
  int rank_;
  int ranks_;
};

void add_block(vtkMultiBlockDataSet* blocks, vtkDataObject* block, const std::string& name) {
  const unsigned index = blocks->GetNumberOfBlocks();
  blocks->SetNumberOfBlocks(index + 1);
  // VTK allows no partitions among blocks but those of its older class.
  vtkNew<vtkMultiPieceDataSet> pieces;
  if (auto* parts = vtkPartitionedDataSet::SafeDownCast(block)) {
    const std::vector<vtkDataSet*> all = vtkCompositeDataSet::GetDataSets(parts);
    for (vtkDataSet* part : all) pieces->SetPiece(pieces->GetNumberOfPieces(), part);
    block = pieces;
  }
  blocks->SetBlock(index, block);
  if (!name.empty()) blocks->GetMetaData(index)->Set(vtkCompositeDataSet::NAME(), name.c_str());
}

std::int64_t count_files(vtkXMLDataElement* element) {
  std::int64_t count = text_attribute(element, "file").empty() ? 0 : 1;
  for (vtkXMLDataElement* child : children_of(element)) count += count_files(child);
  return count;
}

vtkSmartPointer<vtkDataObject> read_tree(vtkXMLDataElement* element, const fs::path& folder,
                                         ListedFiles& listed) {
  const std::string_view tag = element->GetName();
  if (tag == "DataSet") {
    const std::string_view file = text_attribute(element, "file");
    if (file.empty()) return nullptr;
    // Otherwise a file could list itself.
    if (extension_of(file) == ".vtm")
      reject("it lists ", quote(file), ", which is a .vtm file too");
    return listed.read(folder / file);
  }
  vtkNew<vtkMultiBlockDataSet> blocks;
  vtkNew<vtkPartitionedDataSet> pieces;
  std::vector<vtkXMLDataElement*> children = children_of(element);
  std::erase_if(children,
                [](auto* child) { return child->GetName() == std::string_view("FieldData"); });
  for (vtkXMLDataElement* child : children) {
    const auto data = read_tree(child, folder, listed);
    // Blocks without names would be taken for the pieces of one mesh.
    std::string name(text_attribute(child, "name"));
    if (name.empty() && children.size() > 1) name = concat("Block", blocks->GetNumberOfBlocks());
    if (tag != "Piece") add_block(blocks, data, name);
    if (tag != "Piece" || data == nullptr) continue;
    for (vtkDataSet* piece : vtkCompositeDataSet::GetDataSets(data))
      pieces->SetPartition(pieces->GetNumberOfPartitions(), piece);
  }
  return tag == "Piece" ? static_cast<vtkDataObject*>(pieces) : blocks;
}

/// What tells the files of one time apart, in their order: the part's number, the part, the name.
using PartKey = std::tuple<std::int64_t, std::string, std::string>;
using Parts = std::map<PartKey, fs::path>;

PartKey key_of(vtkXMLDataElement* entry) {
  const std::string part(trimmed(text_attribute(entry, "part")));
  const std::string_view name = text_attribute(entry, "name");
  return {parse_number<std::int64_t>(part).value_or(0), part,
          std::string(name.empty() ? text_attribute(entry, "group") : name)};
}

/// Parts without names are the pieces of a mesh, unless they come and go.
std::vector<SeriesStep> steps_of(const std::map<std::optional<double>, Parts>& by_time) {
  const bool are_steady = std::ranges::all_of(by_time, [&](const auto& step) {
    return std::ranges::equal(step.second, by_time.begin()->second, {}, &Parts::value_type::first,
                              &Parts::value_type::first);
  });
  std::vector<SeriesStep> steps;
  for (const auto& [time, parts] : by_time) {
    steps.push_back({time});
    for (const auto& [key, file] : parts) {
      const auto& [number, part, name] = key;
      steps.back().parts.push_back(
          {!name.empty() || are_steady ? name : "part " + (part.empty() ? "0" : part), file});
    }
  }
  return steps;
}

}  // namespace

InputShare read_multi_block(const Request& request, int rank, int ranks, const FirstError& errors) {
  const XmlFile file(request.input, "vtkMultiBlockDataSet", errors);
  ListedFiles listed(request, count_files(file.mesh()), rank, ranks);
  listed.files = {request.input};
  const auto data = read_tree(file.mesh(), fs::path(request.input).parent_path(), listed);
  return {data, listed.files};
}

std::vector<SeriesStep> read_series(const fs::path& path) {
  const XmlFile file(path, "Collection", catch_vtk_errors());
  std::map<std::optional<double>, Parts> by_time;
  for (vtkXMLDataElement* entry : children_of(file.mesh(), "DataSet")) {
    const std::string_view name = text_attribute(entry, "file");
    if (name.empty()) reject("a <DataSet> names no file");
    const std::string_view text = trimmed(text_attribute(entry, "timestep"));
    const std::optional<double> time = parse_number<double>(text);
    if (!text.empty() && !(time && std::isfinite(*time)))
      reject("the timestep ", quote(text), " of ", quote(name), " is not a number");
    // A restarted run may list a file again.
    const fs::path listed = path.parent_path() / name;
    const fs::path& known = by_time[time].emplace(key_of(entry), listed).first->second;
    if (known != listed) {
      reject("it lists both ", quote(known.filename().string()), " and ", quote(name),
             " for one timestep and part; remove one, or give them different parts");
    }
  }
  if (by_time.empty()) reject("it lists no file");
  if (by_time.size() > 1 && !by_time.begin()->first)
    reject("only some of its files have a timestep");
  return steps_of(by_time);
}

InputShare read_series_step(const Request& request, const SeriesStep& step, int rank, int ranks) {
  if (step.parts.size() == 1 && step.parts[0].name.empty()) {
    Request one = request;
    one.input = step.parts[0].path.string();
    return in_context([&] { return concat("its file ", quote(one.input)); },
                      [&] { return read_vtk_input(one, rank, ranks, true); });
  }
  ListedFiles listed(request, std::ssize(step.parts), rank, ranks);
  vtkNew<vtkMultiBlockDataSet> blocks;
  for (const ListedFile& part : step.parts) add_block(blocks, listed.read(part.path), part.name);
  return {blocks.Get(), listed.files};
}

}  // namespace wavepatch::convert
