#include "paraview-plugin/proxy/demands.hpp"

#include <vtkNew.h>
#include <vtkSMInputProperty.h>
#include <vtkSMPropertyHelper.h>
#include <vtkSMRenderViewProxy.h>
#include <vtkSMRepresentationProxy.h>
#include <vtkSMSourceProxy.h>
#include <vtkStructuredData.h>

#include <cmath>

#include "paraview-plugin/proxy/filters.hpp"
#include "paraview-plugin/proxy/selections.hpp"

namespace wavepatch::pv {
namespace {

using Kind = vtkio::Need::Kind;

/// The consumers whose algorithms take the data. Widgets and domains have inputs too, but those
/// have no command.
std::vector<Branch> branches_of(vtkSMProxy* producer) {
  std::vector<Branch> branches;
  for (unsigned i = 0; i < producer->GetNumberOfConsumers(); ++i) {
    vtkSMProxy* consumer = producer->GetConsumerProxy(i);
    auto* input = vtkSMInputProperty::SafeDownCast(producer->GetConsumerProperty(i));
    if (consumer == nullptr || input == nullptr || input->GetCommand() == nullptr) continue;
    // A representation or a writer hands its input on to its parts.
    vtkSMProxy* parent = consumer->GetParentProxy();
    if (parent != nullptr &&
        (consumer->IsA("vtkSMRepresentationProxy") != 0 || parent->IsA("vtkSMWriterProxy") != 0))
      continue;
    branches.push_back({consumer, input, input->GetPortIndex(), {}});
  }
  return branches;
}

/// The views in which a representation is visible.
std::vector<vtkSMViewProxy*> views_of(vtkSMProxy* representation) {
  std::vector<vtkSMViewProxy*> views;
  if (representation->IsA("vtkSMRepresentationProxy") == 0 ||
      vtkSMPropertyHelper(representation, "Visibility", true).GetAsInt() == 0) {
    return views;
  }
  for (unsigned i = 0; i < representation->GetNumberOfConsumers(); ++i) {
    auto* view = vtkSMViewProxy::SafeDownCast(representation->GetConsumerProxy(i));
    if (view != nullptr && std::ranges::count(views, view) == 0) views.push_back(view);
  }
  return views;
}

bool has_its_geometry_saved(vtkSMProxy* representation) {
  for (unsigned i = 0; i < representation->GetNumberOfConsumers(); ++i) {
    if (is_geometry_writer(representation->GetConsumerProxy(i))) return true;
  }
  return false;
}

/// Null for other kinds of view, which may show more than their one camera tells.
vtkSMRenderViewProxy* as_plain_render_view(vtkSMProxy* view) {
  const bool is_plain = std::string_view(view->GetXMLName()).starts_with("RenderView");
  return is_plain ? vtkSMRenderViewProxy::SafeDownCast(view) : nullptr;
}

bool is_opaque_surface(vtkSMProxy* representation) {
  vtkSMProxy* colours = vtkSMPropertyHelper(representation, "LookupTable", true).GetAsProxy();
  return text_of(representation, "Representation").starts_with("Surface") &&
         vtkSMPropertyHelper(representation, "Opacity", true).GetAsDouble() == 1 &&
         (colours == nullptr ||
          vtkSMPropertyHelper(colours, "EnableOpacityMapping", true).GetAsInt() == 0);
}

/// What the filters so far have made of the reader's mesh.
struct Path {
  enum class Shape { grid, clipped, solid, sliced, other };
  Shape shape = Shape::grid;
  /// From the reader's coordinates.
  vtkSmartPointer<vtkMatrix4x4> matrix = vtkSmartPointer<vtkMatrix4x4>::New();
  /// In the reader's coordinates: those of the clips, or of the first slice.
  std::vector<view::Plane> planes{};
  std::optional<view::Contour> contour{};
  /// A name may no longer mean a stored field.
  bool has_new_fields = false;
  bool has_stencil = false;

  void transform_by(vtkSMProxy* proxy) {
    const vtkNew<vtkTransform> transform;
    add_transform(proxy, transform);
    transform->Concatenate(matrix);
    matrix = vtkSmartPointer<vtkMatrix4x4>::New();
    matrix->DeepCopy(transform->GetMatrix());
  }

  [[nodiscard]] std::optional<view::Places> to_reader(std::optional<view::Places> places) const {
    if (!places || matrix->Determinant() == 0) return std::nullopt;
    const vtkNew<vtkMatrix4x4> transposed;
    const vtkNew<vtkMatrix4x4> inverse;
    vtkMatrix4x4::Transpose(matrix, transposed);
    vtkMatrix4x4::Invert(matrix, inverse);
    for (view::Plane& plane : places->planes) transposed->MultiplyPoint(plane.data(), plane.data());
    double stretch = 0;
    for (int row = 0; row < 3; ++row) {
      const double* entries = inverse->Element[row];
      stretch =
          std::max(stretch, std::abs(entries[0]) + std::abs(entries[1]) + std::abs(entries[2]));
    }
    for (view::Probe& probe : places->probes) {
      for (view::Vector* end : {&probe.from, &probe.to}) {
        std::array point{(*end)[0], (*end)[1], (*end)[2], 1.0};
        inverse->MultiplyPoint(point.data(), point.data());
        *end = {point[0], point[1], point[2]};
      }
      probe.radius *= stretch;
    }
    return places;
  }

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

class Walk {
 public:
  explicit Walk(Views& views) : views_(views) {}

  Demand of_consumer(vtkSMProxy* consumer, vtkSMSourceProxy* producer, Path path) {
    if (consumer->IsA("vtkSMRepresentationProxy") != 0)
      return of_representation(consumer, producer, path);
    const Path before = path;
    const Role role = role_of(consumer);
    const auto places = [&] {
      return before.allows_parts() ? before.to_reader(places_of(consumer)) : std::nullopt;
    };
    // What follows a part of a compound filter is not found from that part.
    if (consumer->GetParentProxy() != nullptr) {
      return Demand::exact(role == Role::slice ? places() : std::nullopt,
                           of_output(consumer->GetTrueParentProxy(), path).shown);
    }
    follow(consumer, role, path);
    Demand demand = of_output(consumer, path);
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

  static Demand of_selection(vtkSMSourceProxy* source, unsigned port, const Path& path) {
    vtkSMProxy* selection = source->GetSelectionInput(port);
    if (selection == nullptr) return {};
    return Demand::exact(path.allows_parts() ? path.to_reader(places_selected(selection))
                                             : std::nullopt);
  }

 private:
  Demand of_output(vtkSMProxy* proxy, const Path& path) {
    Demand demand;
    auto* source = vtkSMSourceProxy::SafeDownCast(proxy);
    if (source == nullptr) return demand;
    demand.add(of_selection(source, 0, path));
    for (const Branch& branch : branches_of(source))
      demand.add(of_consumer(branch.consumer, source, path));
    return demand;
  }

  static void follow(vtkSMProxy* filter, Role role, Path& path) {
    using Shape = Path::Shape;
    const bool is_solid = path.shape <= Shape::solid;
    const auto places = role == Role::slice || role == Role::clip
                            ? path.to_reader(places_of(filter))
                            : std::nullopt;
    path.has_stencil = path.has_stencil || role == Role::stencil;
    path.has_new_fields = path.has_new_fields || role == Role::pointwise || role == Role::stencil;
    if (role == Role::transform) path.transform_by(filter);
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

  Demand of_representation(vtkSMProxy* representation, vtkSMSourceProxy* source, Path path) {
    Demand demand;
    path.transform_by(representation);
    const std::string_view style = text_of(representation, "Representation");
    const bool opaque = is_opaque_surface(representation);
    for (vtkSMViewProxy* any_view : views_of(representation)) {
      vtkSMRenderViewProxy* view = as_plain_render_view(any_view);
      const bool is_saved =
          views_.is_being_exported(view) || has_its_geometry_saved(representation);
      demand.whole = demand.whole || view == nullptr || (is_saved && style != "Outline");
      if (view == nullptr) continue;
      const bool faces = opaque && path.shape <= Path::Shape::clipped;
      const bool seen_through = !opaque && path.shape <= Path::Shape::solid;
      const view::Drawing drawing{.camera = views_.camera_of(view, path.matrix),
                                  .outer_faces = faces,
                                  .planes = faces || path.shape == Path::Shape::sliced
                                                ? path.planes
                                                : std::vector<view::Plane>(),
                                  .contour = path.contour,
                                  .needs_one_block = seen_through || path.has_stencil};
      demand.shown.push_back({representation, view, source, drawing, true, style != "Outline"});
    }
    return demand.whole ? Demand::exact(std::nullopt, demand.shown) : demand;
  }

  Views& views_;
};

/// The Slice representation picks a plane by its index.
vtkio::Need plane_shown_by(vtkSMProxy* representation) {
  const int mode = vtkSMPropertyHelper(representation, "SliceMode").GetAsInt();
  const int axis = mode == VTK_YZ_PLANE ? 0 : mode == VTK_XZ_PLANE ? 1 : 2;
  return {Kind::exact_grid, std::nullopt,
          std::pair(axis, vtkSMPropertyHelper(representation, "Slice").GetAsInt())};
}

/// A consumer may have been chosen for the picture's blocks, as Merge Blocks or a writer may be.
bool expects_blocks(const Branch& branch) {
  return needs_blocks(branch.input) ||
         std::ranges::any_of(branches_of(branch.consumer), expects_blocks);
}

/// These filters build a locator of all the cells that they get, at 100 bytes for each.
bool is_point_or_line(vtkSMProxy* filter) {
  const std::string_view name = filter->GetXMLName();
  return name == "ProbeLine" || name == "ProbePoint";
}

/// Find Data keeps such a spreadsheet, which lists only what its input's selection extracts.
bool lists_only_selection(vtkSMProxy* representation) {
  const std::vector<vtkSMViewProxy*> views = views_of(representation);
  return !views.empty() && std::ranges::all_of(views, [](vtkSMProxy* view) {
    return vtkSMPropertyHelper(view, "SelectionOnly", true).GetAsInt() != 0;
  });
}

/// An empty mesh. A picture would not do, since spreadsheets report errors for partitioned data.
vtkio::Need no_cells() {
  return {Kind::exact_cells, view::Places()};
}

/// Also marks the representations in `demand` as exact, if the need makes them so.
vtkio::Need need_of(const Branch& branch, Demand& demand) {
  vtkSMProxy* consumer = branch.consumer;
  if (lists_only_selection(consumer)) return no_cells();
  const std::string_view style = text_of(consumer, "Representation");
  if (style == "Slice" && !demand.shown.empty()) {
    demand = Demand::exact(std::nullopt, demand.shown);
    return plane_shown_by(consumer);
  }
  const auto is_picture = [](const Shown& shown) {
    return shown.from_picture && shown.shows_samples;
  };
  const auto is_one_block = [&](const Shown& shown) {
    return is_picture(shown) && (shown.drawing.needs_one_block || shown.drawing.contour);
  };
  if (demand.places && std::ranges::any_of(demand.shown, is_one_block)) {
    demand = Demand::exact(std::nullopt, demand.shown);
  }
  if (demand.whole) demand.places.reset();
  if (demand.places && std::ranges::any_of(demand.shown, &Shown::from_picture)) {
    return {Kind::picture_exact_at_places, demand.places};
  }
  if (demand.places && is_point_or_line(consumer)) return {Kind::exact_cells, demand.places};
  if (demand.is_measured()) {
    const bool blocks = role_of(consumer) != Role::extent && expects_blocks(branch);
    return {blocks ? Kind::exact_blocks : Kind::exact, demand.places};
  }
  if (demand.has_contour) return {Kind::picture_with_seams};
  if (role_of(consumer) == Role::outline) return {Kind::outline};
  if (consumer->IsA("vtkSMRepresentationProxy") == 0) {
    return {Kind::picture_for_filter,
            role_of(consumer) == Role::slice ? places_of(consumer) : std::nullopt};
  }
  if (demand.shown.empty()) return {};
  return {style == "Outline"  ? Kind::outline
          : style == "Volume" ? Kind::picture_block
                              : Kind::picture};
}

/// Only a consumer whose output is the same for part of the grid has a need of its own.
vtkio::Need need_at_fixed_level(vtkSMProxy* consumer) {
  if (role_of(consumer) != Role::slice && !is_point_or_line(consumer)) return {};
  const std::optional<view::Places> places = places_of(consumer);
  if (!places) return {};
  return {is_point_or_line(consumer) ? Kind::exact_cells : Kind::exact, places};
}

}  // namespace

Demands demands_on(vtkSMSourceProxy* reader, bool progressive, Views& views) {
  Demands demands{branches_of(reader), {}};
  for (Branch& branch : demands.branches) {
    Demand demand = Walk(views).of_consumer(branch.consumer, reader, {});
    branch.need = progressive ? need_of(branch, demand) : need_at_fixed_level(branch.consumer);
    for (Shown& shown : demand.shown) {
      shown.from_picture = shown.from_picture || !progressive;
      shown.branch = branch.consumer;
      demands.shown.push_back(shown);
    }
  }
  if (vtkSMSourceProxy* extraction = reader->GetSelectionOutput(0)) {
    const Demand demand = progressive ? Walk::of_selection(reader, 0, {}) : Demand();
    const bool is_listed =
        progressive && std::ranges::any_of(demands.branches, [](const Branch& b) {
          return b.consumer->IsA("vtkSMRepresentationProxy") != 0 && !b.need.follows_picture() &&
                 b.need.kind != Kind::outline;
        });
    vtkio::Need need = is_listed ? no_cells() : vtkio::Need();
    if (demand.is_measured()) need = {Kind::exact, demand.places};
    demands.branches.push_back({extraction, nullptr, 0, need});
  }
  return demands;
}

bool is_shown(vtkSMProxy* reader) {
  return std::ranges::any_of(branches_of(reader), [](const Branch& branch) {
    return std::ranges::any_of(views_of(branch.consumer), as_plain_render_view) ||
           is_shown(branch.consumer);
  });
}

}  // namespace wavepatch::pv
