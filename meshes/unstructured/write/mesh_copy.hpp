#pragma once

#include "meshes/unstructured/write/field_encoder.hpp"
#include "writer/declare/declare_field.hpp"

namespace wavepatch::detail {

struct CopiedField {
  DeclaredField declared;
  std::shared_ptr<const StoredSamples> stored;
};

/// This rank's chunks of the shared parts that it copied last, which the next step may have too.
struct CopiedParts {
  struct Lists {
    std::optional<std::uint64_t> fingerprint;
    std::vector<GivenChunks> lists;
  };
  Lists cells;
  Lists positions;
};

/// Fills in the parts of `mesh` with the chunks of a stored one. Its cells keep their chunks, so
/// only the fields whose coding changes are encoded. The position is the first field. Collective.
void copy_mesh(const Ranks& ranks, std::span<const CopiedField> fields, int threads,
               CopiedParts& kept, MeshDeclaration& mesh);

}  // namespace wavepatch::detail
