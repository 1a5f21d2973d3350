// Writes the curvilinear blocks and unstructured meshes of every step to
// OUT/STEP/NUMBER/ARRAY.TYPE.SHAPE, as raw values, and their names to OUT/STEP/NUMBER.name.
#include <filesystem>
#include <fstream>
#include <iostream>
#include <wavepatch/reader.hpp>

#include "wavepatch/support/sample.hpp"
#include "wavepatch/support/text.hpp"

namespace {

using namespace wavepatch;
using detail::concat;
using std::filesystem::path;

path next_folder(const path& step, const std::string& name) {
  static int number = 0;
  path folder = step / concat(number++);
  std::filesystem::create_directories(folder);
  std::ofstream(folder.string() + ".name") << name;
  return folder;
}

template <class T>
void dump(const path& file, const std::vector<T>& values) {
  std::ofstream(file).write(reinterpret_cast<const char*>(values.data()),
                            static_cast<std::streamsize>(values.size() * sizeof(T)));
}

void dump_block(const CurvilinearBlock& block, const path& folder) {
  for (const FieldInfo& field : block.info().fields) {
    const Box all = block.extent(field.centering);
    std::vector<std::byte> bytes(all.volume() * field.components * size_of(field.type));
    block.read(field.name, all, 0, bytes.data());
    dump(folder / concat(field.name, '.', field.type, '.', all.hi[2], ',', all.hi[1], ',',
                         all.hi[0], ',', field.components),
         bytes);
  }
}

void dump_cells(const MeshPiece& mesh, const path& folder) {
  for (const TableColumn& column : mesh.columns)
    dump(folder / concat(column.name, '.', column.type, ".-1,", column.components), column.bytes);
  dump(folder / "types.uint8.-1,1", mesh.cells.types);
  dump(folder / "offsets.int64.-1,1", mesh.cells.offsets);
  dump(folder / "connectivity.int64.-1,1", mesh.cells.connectivity);
  dump(folder / "faces.int64.-1,1", mesh.cells.faces);
  dump(folder / "point_ids.int64.-1,1", mesh.point_ids);
  dump(folder / "cell_ids.int64.-1,1", mesh.cell_ids);
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc != 3) throw std::invalid_argument("usage: dump_meshes DATASET OUT");
  const Dataset dataset(argv[1]);
  for (const auto& entry : dataset.steps()) {
    const Step step = dataset.step(entry.step);
    const path folder = path(argv[2]) / concat(entry.step);
    std::filesystem::create_directories(folder);
    for (const CurvilinearInfo& mesh : step.info().curvilinear) {
      for (const GridInfo& block : mesh.blocks)
        dump_block(step.curvilinear(mesh.name).block(block.name), next_folder(folder, block.name));
    }
    for (const UnstructuredInfo& mesh : step.info().unstructured)
      dump_cells(step.unstructured(mesh.name).read(), next_folder(folder, mesh.name));
  }
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
