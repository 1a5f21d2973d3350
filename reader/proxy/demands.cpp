#include "reader/proxy/demands.hpp"

#include "reader/proxy/filters.hpp"
#include "reader/proxy/placement.hpp"
#include "reader/proxy/selections.hpp"

namespace wavepatch::pv {
namespace {

using Kind = vtkio::Need::Kind;

bool is_representation(const Proxy& proxy) {
  return proxy.is(Proxy::Kind::representation);
}

/// The consumers whose algorithms take the data.
std::vector<Branch> branches_of(const Proxy& producer) {
  std::vector<Branch> branches;
  for (const auto& [handle, port] : producer.client().consumers_of(producer.handle())) {
    if (port < 0) continue;
    const Proxy consumer(producer.client(), handle);
    // A representation or a writer hands its input on to its parts.
    const Proxy parent = consumer.parent();
    if (parent && (is_representation(consumer) || parent.is(Proxy::Kind::writer))) continue;
    branches.push_back({consumer, port, {}});
  }
  return branches;
}

/// What a representation is visible in: views, and the writer behind Save Geometry.
std::vector<Proxy> users_of(const Proxy& representation) {
  std::vector<Proxy> users;
  if (!is_representation(representation) || !representation.is_on("Visibility")) return users;
  for (const Consumer& consumer : representation.client().consumers_of(representation.handle())) {
    if (std::ranges::count(users, consumer.proxy, &Proxy::handle) == 0)
      users.emplace_back(representation.client(), consumer.proxy);
  }
  return users;
}

bool is_view(const Proxy& proxy) {
  return proxy.is(Proxy::Kind::view);
}

/// Other kinds of view may show more than their one camera tells.
bool is_plain_render_view(const Proxy& proxy) {
  return is_view(proxy) && proxy.name().starts_with("RenderView");
}

bool is_opaque_surface(const Proxy& representation, const std::string& style) {
  return style.starts_with("Surface") && representation.number("Opacity") == 1 &&
         !representation.proxy("LookupTable").is_on("EnableOpacityMapping");
}

/// What the filters so far have made of the reader's mesh.
struct Path {
  enum class Shape { grid, clipped, solid, sliced, other };
  Shape shape = Shape::grid;
  Placement placement{};
  /// In the reader's coordinates: those of the clips, or of the first slice.
  std::vector<view::Plane> planes{};
  std::optional<view::Contour> contour{};
  /// A name may no longer mean a stored field.
  bool has_new_fields = false;
  bool has_stencil = false;

  /// The grid's cells are still there, with the values that they would have in the whole.
  [[nodiscard]] bool allows_parts() const { return shape == Shape::grid && !has_stencil; }
};

/// What a filter and all that follows it need of the reader.
struct Demand {
  bool whole = false;
  std::optional<view::Places> places{};
  bool has_contour = false;
  std::vector<Shown> shown{};

  /// All the data unless these places are known.
  static Demand exact(std::optional<view::Places> at, std::vector<Shown> shown = {}) {
    for (Shown& one : shown) one.from_picture = false;
    const bool everywhere = !at;
    return {everywhere, std::move(at), false, std::move(shown)};
  }
  [[nodiscard]] bool is_measured() const { return whole || places; }

  void add(const Demand& other) {
    whole = whole || other.whole;
    has_contour = has_contour || other.has_contour;
    shown.insert(shown.end(), other.shown.begin(), other.shown.end());
    if (!other.places) return;
    if (!places) places.emplace();
    std::ranges::copy(other.places->planes, std::back_inserter(places->planes));
    std::ranges::copy(other.places->probes, std::back_inserter(places->probes));
  }
};

void follow(const Proxy& filter, Role role, Path& path) {
  using Shape = Path::Shape;
  const bool is_solid = path.shape <= Shape::solid;
  const auto places = role == Role::slice || role == Role::clip
                          ? path.placement.to_mesh(places_of(filter))
                          : std::nullopt;
  path.has_stencil = path.has_stencil || role == Role::stencil;
  path.has_new_fields = path.has_new_fields || role == Role::pointwise || role == Role::stencil;
  if (role == Role::transform) path.placement.move_by(filter);
  if (role == Role::contour && !path.contour) {
    path.contour = path.has_new_fields ? view::Contour() : contour_of(filter);
  }
  if (role == Role::pointwise || role == Role::transform || role == Role::stencil || !is_solid)
    return;
  if (role == Role::clip && places && path.shape <= Shape::clipped) {
    path.shape = Shape::clipped;
    path.planes.push_back(places->planes[0]);
  } else if (role == Role::slice && places) {
    path.shape = Shape::sliced;
    path.planes = places->planes;
  } else {
    path.shape = role == Role::clip || role == Role::subset || role == Role::slice ? Shape::solid
                                                                                   : Shape::other;
    path.planes.clear();
  }
}

Demand demand_of_representation(const Proxy& representation, const Proxy& source, Path path) {
  const std::vector<Proxy> users = users_of(representation);
  if (users.empty()) return {};
  Demand demand;
  path.placement.move_by(representation);
  const std::string style = representation.text("Representation");
  const bool opaque = is_opaque_surface(representation, style);
  const bool faces = opaque && path.shape <= Path::Shape::clipped;
  const bool seen_through = !opaque && path.shape <= Path::Shape::solid;
  const bool has_planes = faces || path.shape == Path::Shape::sliced;
  const bool is_whole_surface =
      path.shape == Path::Shape::grid && !path.has_stencil && !path.contour &&
      (style.starts_with("Surface") || style == "Wireframe" || style == "Feature Edges");
  bool is_saved = std::ranges::count(users, "XMLPVAnimationWriter", &Proxy::name) > 0;
  for (const Proxy& user : users) {
    if (!is_plain_render_view(user)) {
      demand.whole = demand.whole || is_view(user);
      continue;
    }
    const RenderView view = user.client().watch_view(user.handle());
    is_saved = is_saved || view.is_exported;
    const view::Drawing drawing{.camera = path.placement.to_mesh(view.camera),
                                .outer_faces = faces,
                                .planes = has_planes ? path.planes : std::vector<view::Plane>(),
                                .contour = path.contour,
                                .needs_one_block = seen_through || path.has_stencil,
                                .is_whole_surface = is_whole_surface};
    demand.shown.push_back(
        {representation, user, source, view.is_captured, drawing, true, style != "Outline"});
  }
  const bool is_exact = demand.whole || (is_saved && style != "Outline");
  return is_exact ? Demand::exact(std::nullopt, demand.shown) : demand;
}

Demand demand_of_selection(const Proxy& source, const Path& path) {
  const Proxy selection = source.selection();
  if (!selection) return {};
  return Demand::exact(path.allows_parts() ? path.placement.to_mesh(places_selected(selection))
                                           : std::nullopt);
}

Demand demand_of(const Proxy& consumer, const Proxy& producer, Path path);

Demand demand_of_output(const Proxy& source, const Path& path) {
  if (!source.is(Proxy::Kind::source)) return {};
  Demand demand = demand_of_selection(source, path);
  for (const Branch& branch : branches_of(source))
    demand.add(demand_of(branch.consumer, source, path));
  return demand;
}

Demand demand_of(const Proxy& consumer, const Proxy& producer, Path path) {
  if (is_representation(consumer)) return demand_of_representation(consumer, producer, path);
  const Path before = path;
  const Role role = role_of(consumer);
  const auto places = [&] {
    return before.allows_parts() ? before.placement.to_mesh(places_of(consumer)) : std::nullopt;
  };
  // What follows a part of a compound filter is not found from that part.
  if (Proxy compound = consumer.parent()) {
    while (const Proxy outer = compound.parent()) compound = outer;
    return Demand::exact(role == Role::slice ? places() : std::nullopt,
                         demand_of_output(compound, path).shown);
  }
  follow(consumer, role, path);
  Demand demand = demand_of_output(consumer, path);
  if (role == Role::probe || (role == Role::slice && demand.is_measured())) {
    return Demand::exact(places(), demand.shown);
  }
  if (role == Role::measuring || role == Role::extent || demand.whole) {
    return Demand::exact(std::nullopt, demand.shown);
  }
  demand.has_contour = demand.has_contour || role == Role::contour;
  for (Shown& shown : demand.shown)
    shown.shows_samples = shown.shows_samples && role != Role::outline;
  return demand;
}

/// The Slice representation picks a plane by its index.
vtkio::Need plane_shown_by(const Proxy& representation) {
  constexpr int kPlaneYZ = 6;
  constexpr int kPlaneXZ = 7;
  const double mode = representation.number("SliceMode");
  const int axis = mode == kPlaneYZ ? 0 : mode == kPlaneXZ ? 1 : 2;
  return {Kind::exact_grid, std::nullopt,
          std::pair(axis, static_cast<int>(representation.number("Slice")))};
}

/// A consumer may have been chosen for the picture's blocks, as Merge Blocks or a writer may be,
/// and as ParaView 6's Fetch chooses how it gathers.
bool expects_blocks(const Proxy& consumer, const Proxy& producer) {
  return consumer.proxy("PostGatherHelper").name() == "GroupDataSets" ||
         consumer.client().takes_only_blocks(consumer.handle(), producer.handle()) ||
         std::ranges::any_of(branches_of(consumer), [&](const Branch& next) {
           return expects_blocks(next.consumer, consumer);
         });
}

/// These filters build a locator of all the cells that they get, at 100 bytes for each.
bool is_point_or_line(const Proxy& filter) {
  return filter.name() == "ProbeLine" || filter.name() == "ProbePoint";
}

bool moves_all_to_points(const Proxy& filter) {
  return filter.name() == "CellDataToPointData" && filter.is_on("ProcessAllArrays") &&
         !filter.is_on("PassCellData");
}

/// Find Data keeps such a spreadsheet, which lists only what its input's selection extracts.
bool lists_only_selection(const Proxy& representation) {
  const std::vector<Proxy> users = users_of(representation);
  return std::ranges::any_of(users, is_view) && std::ranges::all_of(users, [](const Proxy& user) {
           return !is_view(user) || user.is_on("SelectionOnly");
         });
}

/// An empty mesh. A picture would not do, since spreadsheets report errors for partitioned data.
vtkio::Need no_cells() {
  return {Kind::exact_cells, view::Places()};
}

/// A representation is chosen for the type that the reader had when it was first shown.
bool is_volume_of_boxes(const Proxy& consumer) {
  return consumer.name() == "AMRRepresentation" && consumer.text("Representation") == "Volume";
}

/// Also marks the representations in `demand` as exact, if the need makes them so.
vtkio::Need need_of(const Proxy& consumer, const Proxy& reader, Demand& demand) {
  if (demand.whole && lists_only_selection(consumer)) return no_cells();
  const std::string style = consumer.text("Representation");
  if ((style == "Slice" || is_volume_of_boxes(consumer)) && !demand.shown.empty()) {
    demand = Demand::exact(std::nullopt, demand.shown);
    return style == "Slice" ? plane_shown_by(consumer) : vtkio::Need{Kind::exact_boxes};
  }
  const auto is_one_block = [&](const Shown& shown) {
    return shown.from_picture && shown.shows_samples &&
           (shown.drawing.needs_one_block || shown.drawing.contour);
  };
  if (demand.places && std::ranges::any_of(demand.shown, is_one_block)) {
    demand = Demand::exact(std::nullopt, demand.shown);
  }
  if (demand.whole) demand.places.reset();
  if (demand.places && std::ranges::any_of(demand.shown, &Shown::from_picture)) {
    return {Kind::picture_exact_at_places, demand.places};
  }
  const bool samples_amr = consumer.name() == "ExtractLocation" && reader.is_on("HasAmr");
  if (demand.places && (is_point_or_line(consumer) || samples_amr))
    return {Kind::exact_cells, demand.places};
  const Role role = role_of(consumer);
  if (demand.is_measured()) {
    if (role == Role::extent) return {Kind::exact_grid};
    return {expects_blocks(consumer, reader) ? Kind::exact_blocks : Kind::exact, demand.places};
  }
  if (demand.has_contour) return {Kind::picture_with_seams};
  if (role == Role::outline) return {Kind::outline};
  if (!is_representation(consumer)) {
    return {Kind::picture_for_filter, role == Role::slice ? places_of(consumer) : std::nullopt};
  }
  if (demand.shown.empty()) return {};
  return {style == "Outline"  ? Kind::outline
          : style == "Volume" ? Kind::picture_block
                              : Kind::picture};
}

/// Of a grid, only a consumer whose output is the same for a part has a need of its own.
vtkio::Need need_at_fixed_level(const Proxy& consumer, const Proxy& reader) {
  if (reader.is_on("HasAmr")) {
    if (moves_all_to_points(consumer)) return {Kind::exact};
    if (is_volume_of_boxes(consumer)) return {Kind::exact_boxes};
    if (consumer.text("Representation") == "Outline") return {Kind::outline};
    if (consumer.text("Representation") == "Volume") return {Kind::picture_block};
  }
  if (role_of(consumer) != Role::slice && !is_point_or_line(consumer)) return {};
  const std::optional<view::Places> places = places_of(consumer);
  if (!places) return {};
  return {is_point_or_line(consumer) ? Kind::exact_cells : Kind::exact, places};
}

}  // namespace

Demands demands_on(const Proxy& reader, bool progressive) {
  Demands demands{branches_of(reader), {}};
  for (Branch& branch : demands.branches) {
    Demand demand = demand_of(branch.consumer, reader, {});
    branch.need = progressive ? need_of(branch.consumer, reader, demand)
                              : need_at_fixed_level(branch.consumer, reader);
    branch.need.wants_point_values = moves_all_to_points(branch.consumer) && reader.is_on("HasAmr");
    for (Shown& shown : demand.shown) {
      shown.from_picture = shown.from_picture || !progressive;
      shown.branch = branch.consumer.id();
      demands.shown.push_back(shown);
    }
  }
  if (const Proxy extraction{reader.client(),
                             reader.client().selection_filter_of(reader.handle())}) {
    const Demand demand = progressive ? demand_of_selection(reader, {}) : Demand();
    const bool is_listed =
        progressive && std::ranges::any_of(demands.branches, [](const Branch& b) {
          return is_representation(b.consumer) && !b.need.follows_picture() &&
                 b.need.kind != Kind::outline;
        });
    vtkio::Need need = is_listed ? no_cells() : vtkio::Need();
    if (demand.is_measured()) need = {Kind::exact, demand.places};
    demands.branches.push_back({extraction, 0, need});
  }
  return demands;
}

std::set<Handle> filters_after(const Proxy& producer) {
  std::set<Handle> filters;
  for (const Branch& branch : branches_of(producer)) {
    if (is_representation(branch.consumer) || !branch.consumer.is(Proxy::Kind::source)) continue;
    filters.insert(branch.consumer.handle());
    filters.merge(filters_after(branch.consumer));
  }
  return filters;
}

std::optional<double> view_time_of(const Proxy& reader) {
  for (const Branch& branch : branches_of(reader)) {
    for (const Proxy& user : users_of(branch.consumer)) {
      if (is_view(user)) return user.number("ViewTime");
    }
    if (const std::optional<double> time = view_time_of(branch.consumer)) return time;
  }
  return std::nullopt;
}

bool is_shown(const Proxy& reader) {
  return std::ranges::any_of(branches_of(reader), [](const Branch& branch) {
    return std::ranges::any_of(users_of(branch.consumer), is_plain_render_view) ||
           is_shown(branch.consumer);
  });
}

}  // namespace wavepatch::pv
