#pragma once

#include <algorithm>
#include <deque>

#include "wavepatch/support/cell_types.hpp"
#include "wavepatch/support/limits.hpp"
#include "writer/declare/merge.hpp"

namespace wavepatch::detail {

/// For a kind whose ranks must agree on an outline of each mesh before they declare it. Calls
/// `visit(outline, mesh)` for every mesh that any rank has, in the same order on all. A rank that
/// lacks it gets an empty one. Collective.
template <class Mesh, class OutlineOf, class Visit>
void for_each_declared_mesh(const Ranks& ranks, const std::deque<Mesh>& mine, const char* kind,
                            const OutlineOf& outline_of, const Visit& visit) {
  if (!ranks.any(!mine.empty())) return;
  Json outlines = Json::array();
  for (const Mesh& mesh : mine) {
    check_name(mesh.name, "a mesh");
    if (std::ranges::count(mine, mesh.name, &Mesh::name) > 1)
      reject("two ", kind, " meshes are named ", quote(mesh.name));
    outlines.push_back(in_context([&] { return describe_mesh(kind, mesh.name); },
                                  [&] { return outline_of(mesh); }));
  }
  const Json merged =
      Json::parse(text_of(merge_declarations(ranks, to_bytes({{"meshes", outlines}}))));
  for (const Json& outline : merged["meshes"]) {
    const Mesh absent{outline["name"]};
    const auto given = std::ranges::find(mine, absent.name, &Mesh::name);
    in_context([&] { return describe_mesh(kind, absent.name); },
               [&] { visit(outline, given != mine.end() ? *given : absent); });
  }
}

}  // namespace wavepatch::detail
