#include "meshes/unstructured/read/piece_reader.hpp"
#include "wavepatch/reader.hpp"
#include "wavepatch/support/float_environment.hpp"
#include "wavepatch/support/limits.hpp"

namespace wavepatch {

using namespace detail;

UnstructuredMesh Step::unstructured(std::string_view name) const {
  return UnstructuredMesh(
      std::make_shared<StoredMesh>(stored_, stored_->find_mesh(kUnstructuredKind, name)));
}

const UnstructuredInfo& UnstructuredMesh::info() const& {
  return stored_->info();
}

MeshPiece UnstructuredMesh::read(const CellQuery& query) const {
  const DefaultFloatEnvironment environment;
  const CellSelection selection(*stored_, query);
  try {
    std::vector<std::int64_t> chunks;
    for (std::int64_t chunk = 0, end = std::ssize(stored_->summaries()); chunk < end; ++chunk) {
      if (selection.may_take_from(chunk)) chunks.push_back(chunk);
    }
    return PieceReader(*stored_, std::move(chunks), query).read(selection);
  } catch (const std::bad_alloc&) {
    fail(ErrorKind::out_of_memory, "the cells do not fit in memory; read them in parts");
  }
}

const TableColumn& MeshPiece::column(std::string_view name, Type type) const& {
  return find_column(columns, name, type);
}

}  // namespace wavepatch
