#include "convert/vtk/appended_arrays.hpp"
#include "convert/vtk/mesh_files.hpp"
#include "convert/vtk/vtk_elements.hpp"
#include "wavepatch/pipeline/cell_data.hpp"
#include "wavepatch/support/cell_types.hpp"

namespace wavepatch::convert {
namespace {

using namespace detail;
using vtkio::DataArray;
using vtkio::DataSet;
using vtkio::DataType;

/// Before this version, VTK's Lagrange hexahedra had their points in another order.
constexpr const char* kCellFileVersion = "2.2";

/// The text of a .vtu or .vtp file, or of the summary of such, and the arrays that follow it.
class CellFile {
 public:
  CellFile(const Request& request, const DataSet& mesh, const std::vector<FieldInfo>& fields,
           bool is_summary)
      : mesh_(mesh), fields_(fields), prefix_(is_summary ? "P" : ""), frame_(request) {}

  [[nodiscard]] std::string type() const {
    return concat(prefix_, mesh_.type == DataType::poly_data ? "PolyData" : "UnstructuredGrid");
  }

  std::string points_and_fields() {
    std::string text = fields("PointData", mesh_.arrays[0]);
    text += fields("CellData", mesh_.arrays[1]);
    return concat(text, '<', prefix_, "Points>\n", add(mesh_.positions, "Points"), "</", prefix_,
                  "Points>\n");
  }

  std::string piece(const Cells& cells) {
    std::string counts = attribute("NumberOfPoints", mesh_.positions.count);
    std::string text = points_and_fields();
    if (mesh_.type == DataType::poly_data) {
      std::vector<DataArray> lists{mesh_.offsets, mesh_.connectivity};
      std::ranges::copy(mesh_.further_cells, std::back_inserter(lists));
      auto list = lists.begin();
      for (const char* name : {"Verts", "Lines", "Polys", "Strips"}) {
        counts += attribute(concat("NumberOf", name).c_str(), list->count - 1);
        text += concat('<', name, ">\n", add_cells(list[0], list[1]), "</", name, ">\n");
        list += 2;
      }
    } else {
      counts += attribute("NumberOfCells", cells.count());
      text += "<Cells>\n" + add_cells(mesh_.offsets, mesh_.connectivity);
      text += add(mesh_.cell_types, "types");
      text += add_faces(cells) + "</Cells>\n";
    }
    return concat("<Piece", counts, ">\n", text, "</Piece>\n");
  }

  void write(const std::string& elements, const MeshOutput& output, int piece) {
    frame_.set_text(elements);
    VtkFileWriter file(frame_, output.files, output.first + piece);
    for (std::size_t i = 0; i < values_.size(); ++i) {
      file.write_alone(values_[i]);
      output.progress((static_cast<double>(i) + 1) / static_cast<double>(values_.size()));
    }
    file.finish();
  }

 private:
  std::string add(const DataArray& array, const std::string& name, std::int64_t skipped = 0) {
    const std::int64_t values = (array.count - skipped) * array.components;
    const std::string place = frame_.add(array.count - skipped, array.components, array.type);
    values_.emplace_back(array.values.get() + skipped * size_of(array.type),
                         values * size_of(array.type));
    const bool is_id = array.attribute == DataArray::Attribute::global_ids;
    const auto field = std::ranges::find(fields_, array.name, &FieldInfo::name);
    return array_element(
        prefix_, name, array.type, array.components,
        concat(is_id ? " IdType=\"1\"" : "", field != fields_.end() ? component_names(*field) : "",
               *prefix_ != 0 ? "" : place));
  }

  std::string fields(const char* tag, const std::vector<DataArray>& arrays) {
    using enum DataArray::Attribute;
    const std::map<DataArray::Attribute, const char*> roles{{scalars, "Scalars"},
                                                            {vectors, "Vectors"},
                                                            {global_ids, "GlobalIds"},
                                                            {weights, "RationalWeights"},
                                                            {degrees, "HigherOrderDegrees"}};
    std::string named;
    std::string elements;
    for (const DataArray& array : arrays) {
      if (array.attribute != none) named += attribute(roles.at(array.attribute), array.name);
      elements += add(array, array.name);
    }
    return concat('<', prefix_, tag, named, ">\n", elements, "</", prefix_, tag, ">\n");
  }

  /// A file has only the ends of the cells.
  std::string add_cells(const DataArray& offsets, const DataArray& connectivity) {
    const std::string points = add(connectivity, "connectivity");
    return points + add(offsets, "offsets", 1);
  }

  /// In the form that every version of VTK reads.
  std::string add_faces(const Cells& cells) {
    if (cells.faces.empty()) return "";
    std::size_t end = 0;
    for (const CellType type : cells.types) {
      const bool has_faces = type == CellType::polyhedron;
      if (has_faces) end = end_of_polyhedron<std::int64_t>(cells.faces, end);
      face_ends_.push_back(has_faces ? static_cast<std::int64_t>(end) : -1);
    }
    const auto add_list = [&](const std::vector<std::int64_t>& list, const char* name) {
      values_.push_back(std::as_bytes(std::span(list)));
      return array_element("", name, Type::int64, 1,
                           " IdType=\"1\"" + frame_.add(std::ssize(list), 1, Type::int64));
    };
    const std::string faces = add_list(cells.faces, "faces");
    return faces + add_list(face_ends_, "faceoffsets");
  }

  const DataSet& mesh_;
  const std::vector<FieldInfo>& fields_;
  const char* prefix_;
  VtkFrame frame_;
  std::vector<ByteSpan> values_;
  std::vector<std::int64_t> face_ends_;
};

/// Every piece has the same arrays, even one without cells. Pieces of a mesh without ids get some,
/// so that they can be joined again.
std::pair<DataSet, std::shared_ptr<const MeshPiece>> in_vtk_form(const CellSelection& mesh,
                                                                 MeshPiece read, DataType type,
                                                                 bool has_pieces) {
  const UnstructuredInfo& info = mesh.mesh.info();
  const auto piece = std::make_shared<MeshPiece>(std::move(read));
  const bool has_point_ids = !info.point_id_name.empty();
  if (has_pieces && !has_point_ids) piece->point_ids = piece->point_numbers;
  view::Block block{.piece = piece};
  piece->columns.resize(mesh.fields.size());
  for (TableColumn& column : piece->columns) block.arrays.emplace_back(piece, column.bytes.data());
  DataSet data = vtkio::cell_mesh(info, mesh.fields, block, type);
  const auto add_no_ids = [&](int place, const std::string& name) {
    data.arrays[place].push_back(
        {.name = name, .type = Type::int64, .attribute = DataArray::Attribute::global_ids});
  };
  if (piece->points == 0 && (has_point_ids || has_pieces))
    add_no_ids(0, has_point_ids ? info.point_id_name : vtkio::kPointIdName);
  if (piece->cells.count() == 0 && !info.cell_id_name.empty()) add_no_ids(1, info.cell_id_name);
  return {std::move(data), piece};
}

std::string start_cell_file(const std::string& type, const CellSelection& mesh,
                            const std::string& step_values) {
  return concat(start_file(type, kCellFileVersion), '<', type, ">\n",
                field_data_element(mesh.fields, 0, step_values));
}

}  // namespace

MeshFiles cell_files(const Job& job, const CellSelection& mesh, const FileChoice& choice,
                     int writer) {
  const Ranks& ranks = job.ranks;
  const UnstructuredInfo& info = mesh.mesh.info();
  const bool is_poly_data = info.is_poly_data && choice.extension != ".vtu";
  const std::string extension = is_poly_data ? ".vtp" : ".vtu";
  if (!choice.extension.empty() && choice.extension != extension)
    refuse_extension(is_poly_data ? "the mesh is poly data" : "the mesh is unstructured", extension,
                     choice);
  const DataType type = is_poly_data ? DataType::poly_data : DataType::unstructured;
  const int pieces = choice.has_pieces ? ranks.size() : 1;
  MeshFiles files{
      .name = info.name,
      .work = static_cast<double>(info.points + info.cells) * values_per_sample(mesh.fields)};
  for (int piece = 0; piece < pieces; ++piece) files.paths.push_back(choice.path(piece, extension));

  // Also without pieces, since it refuses names that XML cannot hold before any work.
  const DataSet nothing = in_vtk_form(mesh, {}, type, pieces > 1).first;
  CellFile summary(job.request, nothing, mesh.fields, true);
  files.summary =
      start_cell_file(summary.type(), mesh, *choice.step_values) + summary.points_and_fields();
  for (const std::string& path : files.paths)
    files.summary +=
        concat("<Piece", attribute("Source", fs::path(path).filename().string()), "/>\n");
  files.summary += concat("</", summary.type(), ">\n</VTKFile>\n");

  const int own = pieces > 1 ? ranks.rank() : ranks.rank() == writer ? 0 : -1;
  files.write = [=, &job, values = choice.step_values](const MeshOutput& output) {
    std::int64_t cells = 0;
    output.files.in_parts(own >= 0 ? 1 : 0, [&](std::size_t /*part*/) {
      const auto [data, piece] = in_vtk_form(mesh, mesh.read(own, pieces), type, pieces > 1);
      cells = piece->cells.count();
      CellFile file(job.request, data, mesh.fields, false);
      const std::string text = file.piece(piece->cells);
      file.write(
          concat(start_cell_file(file.type(), mesh, *values), text, "</", file.type(), ">\n"),
          output, own);
    });
    output.progress(1);
    return cells;
  };
  return files;
}

}  // namespace wavepatch::convert
