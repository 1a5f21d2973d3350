// The calls of the portable plugin's reader.
#include <cmath>

#include "bindings/python/library/calls.hpp"
#include "wavepatch/support/location.hpp"
#include "wavepatch/support/mask.hpp"
#include "wavepatch/support/measuring.hpp"
#include "wavepatch/support/mesh_choice.hpp"
#include "wavepatch/support/process.hpp"
#include "wavepatch/support/timeline.hpp"

namespace wavepatch::python {
namespace {

using namespace vtkio;

/// The chosen mesh and arrays of one step.
struct OpenMesh {
  /// Null if the step lacks the mesh.
  std::shared_ptr<ViewSession> session;
  view::Measurement part;
};

Json open_timeline(Call& call) {
  const std::string path = call.get<ByteString>("path").bytes;
  // ParaView would keep them in its state files and traces.
  if (detail::shown_location(path) != path && detail::is_web_url(path)) {
    detail::fail(ErrorKind::unsupported,
                 "this plugin takes no password or query in a URL; take them out of FileName, and "
                 "use a bearer token or the compiled plugin");
  }
  const Contents contents = contents_of(call.make<Timeline>(path, ReadOptions()).ends());
  return {{"grids", contents.grids},
          {"particle_sets", contents.particle_sets},
          {"arrays", contents.arrays}};
}

Json timeline_times(Call& call) {
  return call.self<Timeline>().times();
}

MeshChoice choice_of(const Call& call) {
  return MeshChoice::of(call.self<Timeline>().ends(), call.get<std::string>("grid"),
                        call.get<std::string>("particles"));
}

Json output_type(Call& call) {
  const MeshChoice choice = choice_of(call);
  if (!choice.particles.empty()) return "vtkPolyData";
  return choice.rectilinear ? "vtkRectilinearGrid" : "vtkImageData";
}

/// At "time", or else in the first or the last step, whichever has more of it. "wanted" has for
/// each kind of array the choice by name, and "wanted_by_default" that for new names.
Json open_mesh(Call& call) {
  auto& timeline = call.self<Timeline>();
  const MeshChoice choice = choice_of(call);
  const auto wanted = call.get<std::array<std::map<std::string, bool>, 3>>("wanted");
  const auto by_default = call.get<std::array<bool, 3>>("wanted_by_default");
  const bool fill_as_nan = call.get<bool>("fill_as_nan");
  Json mesh{{"arrays", Json::array()}, {"warnings", Json::array()}};
  const auto is_wanted = [&](ArrayKind kind, const std::string& name) {
    mesh["arrays"].push_back(Json::array({kind, name}));
    const auto list = static_cast<std::size_t>(kind);
    return wanted[list].contains(name) ? wanted[list].at(name) : by_default[list];
  };

  auto& open = call.make<OpenMesh>();
  open.part = {.level = call.get<int>("level"), .fraction = call.get<double>("fraction")};
  if (const auto region = call.get<std::optional<std::array<int, 6>>>("region")) {
    open.part.region = from_extent(region->data());
  }
  const auto time = call.get<std::optional<double>>("time");
  if (!time) open.session = choice.largest(timeline.ends(), is_wanted, fill_as_nan);
  if (!open.session) {
    const double when = time.value_or(-HUGE_VAL);
    timeline.catch_up(when);
    const Step& step = timeline.step_at(when);
    mesh.update({{"time", timeline.snap(when)}, {"step", step.info().step}});
    for (const MeshInfo& one : step.info().meshes) {
      if (!one.is_readable) mesh["warnings"].push_back(needs_newer_plugin(one));
    }
    choice.check(step.info(), timeline.ends());
    if (!choice.is_in(step.info())) return mesh;
    open.session =
        std::make_shared<ViewSession>(step, choice.content(step.info(), is_wanted, fill_as_nan));
  }
  if (const GridInfo* grid = open.session->grid()) {
    const LevelExtent level = level_extent(*open.session, open.part);
    mesh.update({{"max_level", grid->max_level()},
                 {"grid_extent", to_extent(grid->geometry.extent(Centering::point))},
                 {"extent", to_extent(level.points)},
                 {"origin", grid->geometry.origin},
                 {"spacing", level.spacing}});
  }
  return mesh;
}

Json describe_array(const FieldInfo& field, const view::Block& block, bool on_grid) {
  const std::int64_t count =
      on_grid ? block.geometry.extent(field.centering).volume() : block.geometry.points[0];
  Json array = plain(field);
  array.update({{"name_in_vtk", detail::name_in_vtk(field)},
                {"is_mask", detail::is_mask(field)},
                {"error_bound", plain_list(field.error_at(block.level))},
                {"bytes", count * field.components * size_of(field.type)}});
  return array;
}

/// Null if there is nothing in the extent or the piece.
Json read_mesh(Call& call) {
  const auto& [session, whole] = call.self<OpenMesh>();
  const auto [index, count] = call.get<std::pair<int, int>>("piece");
  const Box points = from_extent(call.get<std::array<int, 6>>("extent").data());
  const auto part =
      session ? requested_part(*session, whole, points, {index, count}) : std::nullopt;
  if (!part) return {};
  require_memory(*session, *part, session->bytes_of(*part),
                 {call.get<double>("most_bytes"), call.get<bool>("is_progressive")});
  std::vector<view::Block> blocks = session->measure(*part);
  if (blocks.empty()) return {};
  const auto& block = call.make<view::Block>(std::move(blocks[0]));
  Json mesh{{"arrays", Json::array()}};
  for (std::size_t f = 0; f < block.arrays.size(); ++f) {
    mesh["arrays"].push_back(
        describe_array(session->fields()[f], block, session->grid() != nullptr));
  }
  if (session->grid() == nullptr) return mesh;
  mesh.update({{"extent", to_extent(block.extent.at_level(block.level))},
               {"origin", session->grid()->geometry.origin},
               {"spacing", block.geometry.spacing}});
  for (int axis = 0; axis < 3 && call.get<bool>("with_coordinates"); ++axis) {
    Json& along = mesh["coordinates"].emplace_back();
    for (std::int64_t i = 0; i < block.geometry.points[axis]; ++i) {
      along.push_back(block.geometry.coordinate(axis, i));
    }
  }
  return mesh;
}

/// Each array gets an owner of its own, so that it can go as soon as VTK has its copy.
Json take_array(Call& call) {
  auto& arrays = call.self<view::Block>().arrays;
  const auto index = call.get<std::size_t>("index");
  return address_of(call.make<std::shared_ptr<std::byte>>(std::move(arrays.at(index))).get());
}

Json timeline_bytes_read(Call& call) {
  return call.self<Timeline>().dataset().statistics().bytes_read;
}

Json available_memory(Call& /*call*/) {
  return detail::available_memory().value_or(UINT64_MAX);
}

}  // namespace

Calls viewing_calls() {
  return {{"open_timeline", open_timeline},
          {"timeline_times", timeline_times},
          {"timeline_bytes_read", timeline_bytes_read},
          {"output_type", output_type},
          {"open_mesh", open_mesh},
          {"read_mesh", read_mesh},
          {"take_array", take_array},
          {"available_memory", available_memory}};
}

}  // namespace wavepatch::python
