#pragma once

#include <filesystem>

#include "wavepatch/support/ranks.hpp"
#include "writer/declare/declaration.hpp"

// Checks what each rank was told, and that the ranks agree. Collective.
namespace wavepatch::detail {

void declare_options(const Ranks& ranks, const std::filesystem::path& path,
                     const WriteOptions& options);

/// Adds this rank's meshes to the list. Collective.
using DeclareMeshes = void (*)(const Ranks&, const OutputStep&, const WriteOptions&, MeshPlans&,
                               std::vector<MeshDeclaration>&);

/// The meshes and fields that any rank declares, with this rank's boxes and rows. The keys of its
/// shared parts cover their declarations, but not yet their samples.
StepWork declare_step(const Ranks& ranks, const OutputStep& step, const WriteOptions& options,
                      DeclareMeshes declare_meshes, MeshPlans& plans);

}  // namespace wavepatch::detail
