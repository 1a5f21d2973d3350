// An unstructured mesh whose parts contradict each other is refused, though its checksums are
// right.
#include "meshes/unstructured/cell_codec.hpp"
#include "meshes/unstructured/kind.hpp"
#include "tests/support/cell_meshes.hpp"
#include "wavepatch/view.hpp"
#include "writer/declare/declaration.hpp"
#include "writer/pipeline.hpp"

namespace wavepatch::testing {
namespace {

class ForgedChunks : public InScratch {
 protected:
  using Forgery = void (*)(MeshDeclaration&);

  /// A description is refused as soon as the writer looks at it, and a chunk when it is read.
  void expect_damage(std::string_view text, Forgery forgery) {
    OutputStep step;
    pieces_.add_mesh(step, 0);
    pieces_.add(TestMesh({3, 2, 1}), 0, 1);
    forgery_ = forgery;
    fs::remove_all(path);
    EXPECT_TRUE(fails_with(ErrorKind::damaged, text, [&] {
      WritePipeline(nullptr, path, {.sync = false}, declare_forged).write(step);
      ViewSession(Dataset(path).last_step(), {.kind = kUnstructuredKind}).picture({});
    })) << text;
  }

  static void replace_cells(MeshDeclaration& mesh, const std::function<void(ChunkCells&)>& change) {
    GivenChunks& list = mesh.shared[kCellPart].chunk_lists[0];
    const auto streams = std::make_shared<EncodedChunks>(*list.streams);
    IntegerCodec integers;
    ChunkCells cells = decode_cells((*streams)[kCellStream].bytes, integers);
    change(cells);
    Bytes bytes;
    encode_cells(cells, integers, bytes);
    ((*streams)[kCellStream] = {}).add(bytes);
    list.streams = streams;
  }

  static Json& counts_of(MeshDeclaration& mesh) {
    return mesh.shared[kCellPart].description["cells"];
  }

 private:
  static void declare_forged(const Ranks& ranks, const OutputStep& step,
                             const WriteOptions& options, MeshPlans& plans,
                             std::vector<MeshDeclaration>& meshes) {
    UnstructuredKind::declare(ranks, step, options, plans, meshes);
    forgery_(meshes[0]);
  }

  static inline Forgery forgery_ = nullptr;
  MeshPieces pieces_;
};

TEST_F(ForgedChunks, AChunkHasTheSizeThatItsSummaryPromises) {
  const char* larger = "larger than its summary";
  expect_damage(larger, [](MeshDeclaration& mesh) {
    replace_cells(mesh, [](ChunkCells& cells) { cells.points = kMostChunkEntries; });
  });
  expect_damage(larger, [](MeshDeclaration& mesh) {
    replace_cells(mesh, [](ChunkCells& cells) { cells.add(CellType::empty, {}); });
  });
  expect_damage(larger, [](MeshDeclaration& mesh) {
    replace_cells(mesh, [](ChunkCells& cells) {
      cells = {cells.points};
      cells.add(CellType::polygon, std::vector<std::uint32_t>(1000));
    });
  });
  expect_damage(larger, [](MeshDeclaration& mesh) {
    replace_cells(mesh, [](ChunkCells& cells) { cells.faces.resize(1000); });
  });
  expect_damage("smaller than its summary", [](MeshDeclaration& mesh) {
    replace_cells(mesh, [](ChunkCells& cells) { cells = {cells.points}; });
  });
}

TEST_F(ForgedChunks, TheCellsAreThoseThatTheDescriptionLists) {
  expect_damage("and summaries of", [](MeshDeclaration& mesh) { counts_of(mesh)["line"] = 1; });
  expect_damage("a type that its mesh does not list", [](MeshDeclaration& mesh) {
    counts_of(mesh)["voxel"] = std::exchange(counts_of(mesh)["polyhedron"], 0);
  });
  expect_damage("poly data", [](MeshDeclaration& mesh) {
    mesh.shared[kCellPart].description["poly_data"] = true;
  });
}

TEST_F(ForgedChunks, FieldsCanBeFoundByName) {
  expect_damage("the same name", [](MeshDeclaration& mesh) {
    mesh.own.description["fields"][0]["name"] = kPosition;
  });
  expect_damage("no position", [](MeshDeclaration& mesh) {
    mesh.shared[kPositionPart].description["fields"][0]["name"] = "place";
  });
}

}  // namespace
}  // namespace wavepatch::testing
