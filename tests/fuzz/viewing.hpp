#pragma once

#include "tests/fuzz/attempts.hpp"
#include "wavepatch/view.hpp"

namespace wavepatch::fuzz {

/// The step of the dataset that holds `file`.
inline Step step_with(fs::path file) {
  while (file.extension() != ".wvp") file = file.parent_path();
  return Dataset(file, {.threads = 1, .cache_bytes = 4096}).last_step();
}

/// Pictures of a mesh that lies near the origin: of its faces, of a slice and of a contour.
inline void look_at(ViewSession& session, double budget_bytes, Attempts& attempt) {
  const view::Camera camera{
      {0.1, 0, 0, 0, 0, 0.1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1}, {0, 0, 1, 0}, 400, 400};
  const std::array<view::Drawing, 3> drawings{
      {{.camera = camera, .outer_faces = true},
       {.camera = camera, .planes = {{1, 0, 0, -2.5}}},
       {.camera = camera, .contour = view::Contour{session.fields().back().name, {4}}}}};
  for (const view::Drawing& drawing : drawings) {
    const view::Focus focus{.drawings = {drawing}, .budget_bytes = budget_bytes};
    attempt([&] {
      session.picture(focus);
      if (!session.is_sharp(focus)) session.refine(focus);
    });
  }
}

inline void measure_in(const ViewSession& session, Attempts& attempt) {
  const view::Places places{.planes = {{0, 1, 0, -1.5}}, .probes = {{{0, 0, 0}, {3, 3, 1}, 0.1}}};
  attempt([&] { std::ignore = session.measure({.piece = {1, 2}, .ghost_layers = 1}); });
  attempt([&] { std::ignore = session.measure({.places = places}); });
  attempt([&] { std::ignore = session.picture_exact_at(places, {}); });
}

inline view::Content with_all_fields(const MeshInfo& mesh) {
  view::Content content{mesh.kind, mesh.name};
  for (const FieldInfo& field : mesh.fields) content.fields.push_back(field.name);
  return content;
}

}  // namespace wavepatch::fuzz
