#include "wavepatch/adapt/step_builder.hpp"

#include "core/format/step_log.hpp"
#include "wavepatch/adapt/boxes.hpp"
#include "wavepatch/adapt/field_data.hpp"
#include "wavepatch/support/strided_view.hpp"
#include "writer/adapt/ghosts.hpp"
#include "writer/adapt/overlaps.hpp"

namespace wavepatch::adapt {
namespace {

using namespace detail;

constexpr const char* kFillPrefix = "FillValue:";
constexpr const char* kTimeAttribute = "TimeValue";

/// Where gaps are allowed, they read as the fill value and not as some piece's ghosts.
std::span<const Box> ghost_boxes_of(const Share& share, const StepRequest& request) {
  if (request.settings.allow_gaps) return {};
  return share.ghost_boxes;
}

/// Sets `hidden` in the samples that have one of the flags `hiding`, and clears the others.
SampleSource mask_source(const std::uint8_t* flags, const Box& array, std::uint8_t hiding,
                         std::uint8_t hidden) {
  return [=](const Box& box, void* out) {
    const std::span samples(static_cast<std::uint8_t*>(out), box.volume());
    if (flags != nullptr) {
      copy_box(packed_view(reinterpret_cast<const std::byte*>(flags), array, 1),
               packed_view(static_cast<std::byte*>(out), box, 1), box, 1);
    }
    const std::uint8_t mask = flags != nullptr ? hiding : 0;
    for (std::uint8_t& sample : samples) sample = (sample & mask) != 0 ? hidden : 0;
  };
}

void add_boxes(const GridPiece& piece, const OwnPiece& place, const ArrayShape& array,
               const StepRequest& request, OutputField& field) {
  const auto samples = piece.arrays.find(array);
  if (samples == piece.arrays.end()) return;
  const Box held = moved(piece.shape.geometry.extent(array.centering), place.first_point);
  const Share& share = place.shares[static_cast<int>(array.centering)];
  for (const std::span<const Box> boxes :
       {std::span(share.boxes), ghost_boxes_of(share, request)}) {
    for (const Box& box : boxes) {
      field.boxes.push_back(
          {box, array.type, samples->second.pointers, {held, samples->second.strides}});
    }
  }
}

/// With `hides_ghosts`, it also hides the ghosts that are stored because no piece owns their place.
void add_mask_boxes(const GridPiece& piece, const OwnPiece& place, Centering centering,
                    bool hides_ghosts, const StepRequest& request, OutputField& field) {
  const std::uint8_t hidden = centering == Centering::point ? kHiddenPoint : kHiddenCell;
  const std::uint8_t hiding = hidden_flags(centering) | (hides_ghosts ? kDuplicate : 0);
  const Box held = moved(piece.shape.geometry.extent(centering), place.first_point);
  const Share& share = place.shares[static_cast<int>(centering)];
  for (const Box& box : share.boxes) {
    field.add_box(
        box, mask_source(piece.ghosts[static_cast<int>(centering)].get(), held, hiding, hidden));
  }
  if (!hides_ghosts) return;
  for (const Box& box : ghost_boxes_of(share, request)) {
    field.add_box(box, [hidden](const Box& part, void* out) {
      std::fill_n(static_cast<std::uint8_t*>(out), part.volume(), hidden);
    });
  }
}

bool supplies_ghosts(const GridPiece& piece, const OwnPiece& place, Centering centering,
                     const StepRequest& request) {
  const Share& share = place.shares[static_cast<int>(centering)];
  if (!ghost_boxes_of(share, request).empty()) return true;
  return piece.shape.has_inner_ghosts[static_cast<int>(centering)] &&
         std::any_of(share.boxes.begin(), share.boxes.end(), [&](const Box& box) {
           const Box in_piece = counted_from(box, place.first_point);
           return (flags_in(piece, centering, in_piece) & kDuplicate) != 0;
         });
}

}  // namespace

std::set<ArrayShape> StepBuilder::wanted_arrays(const AssembledGrid& grid,
                                                const StepRequest& request) {
  std::set<ArrayShape> arrays = grid.arrays;
  std::erase_if(arrays, [&](const ArrayShape& array) {
    return grid.is_curvilinear ? !is_wanted(array, request) : !request.wants(array.name);
  });
  return arrays;
}

void StepBuilder::take(const Ranks& ranks, const Collect& collect, const StepRequest& request) {
  Annotations previous = std::exchange(annotations_, {});
  Bytes mine;
  ranks.all_do([&] {
    input_ = {};
    collect(input_);
    for (auto& mesh : input_.annotations.cell_meshes) mesh.second.rank = ranks.rank();
    mine = input_.annotations.packed();
  });
  annotations_.add(ranks.fold(mine, [](ByteSpan lower, ByteSpan higher) {
    Annotations both;
    both.add(lower);
    both.add(higher);
    return both.packed();
  }));
  std::erase_if(annotations_.unstorable, [&](const Unstorable& part) {
    return !part.array.empty() && !request.wants(part.array);
  });
  join_pieces_without_cells();
  claim_empty_pieces(previous.cell_meshes);
  attributes_ = merge_field_data(ranks, input_, annotations_);
  amr_.update(ranks, input_);
  layout_.update(ranks, input_.grids);
  settle_ghosts(ranks, request);
  ranks.all_do([&] {
    const ArrayShape mask = mask_array(Centering::point);
    for (PointPiece& piece : input_.points) {
      const bool needs_mask = annotations_.point_arrays.at(piece.set).contains(mask);
      if (needs_mask && !piece.arrays.contains(mask)) piece.add_mask({});
    }
  });
  // Some simulations send nothing at all once their particles are gone.
  if (is_empty() && unstorable().empty()) {
    for (const auto& entry : previous.point_arrays) annotations_.point_arrays[entry.first];
  }
}

void StepBuilder::settle_ghosts(const Ranks& ranks, const StepRequest& request) {
  stored_ghosts_.assign(2 * grids().size(), 0);
  if (layout_.is_regular()) return;
  settle_overlaps(ranks, grids(), request, input_.grids);
  for (std::size_t g = 0; g < grids().size(); ++g) {
    for (const Centering centering : {Centering::point, Centering::cell}) {
      if (!has_centering(wanted_arrays(grids()[g], request), centering)) continue;
      for (const OwnPiece& place : grids()[g].own) {
        if (!supplies_ghosts(input_.grids[place.index], place, centering, request)) continue;
        ++stored_ghosts_[2 * g + static_cast<int>(centering)];
      }
    }
  }
  ranks.sum(stored_ghosts_);
}

Attributes StepBuilder::attributes() const {
  Attributes attributes = attributes_;
  std::erase_if(attributes, [](const auto& entry) { return entry.first.starts_with(kFillPrefix); });
  if (!annotations_.varying.contains(kTimeAttribute)) attributes.erase(kTimeAttribute);
  return attributes;
}

OutputStep StepBuilder::build_without_data(const StepRequest& request,
                                           std::optional<std::int64_t> last_written) const {
  OutputStep step{request.step ? *request.step : number_after(last_written), request.time,
                  attributes()};
  if (const auto time = annotations_.attributes.find(kTimeAttribute);
      time != annotations_.attributes.end()) {
    if (!step.time) step.time = parse_number<double>(attribute_text(time->second));
  }
  return step;
}

OutputStep StepBuilder::build(const StepRequest& request,
                              std::optional<std::int64_t> last_written) {
  OutputStep step = build_without_data(request, last_written);
  bool has_fields = false;
  const std::size_t blocks = std::ranges::count(grids(), true, &AssembledGrid::is_curvilinear);
  const bool is_only_mesh = grids().size() - blocks + std::min<std::size_t>(blocks, 1) +
                                amr_.meshes().size() + annotations_.cell_meshes.size() ==
                            1;
  if (blocks > 0) step.add_curvilinear(is_only_mesh ? request.grid_name : "blocks");
  for (const NamedCellMesh& mesh : cell_meshes()) {
    // A block keeps its name in the steps that lack the other blocks.
    const bool is_named_block =
        request.grid_name.empty() && !mesh.shape->name.empty() && !mesh.summary->block.empty();
    add_cells(
        mesh, request,
        step.add_unstructured(is_only_mesh && !is_named_block ? request.grid_name : mesh.name));
  }
  for (std::size_t g = 0; g < grids().size(); ++g) {
    const AssembledGrid& grid = grids()[g];
    if (grid.is_curvilinear) {
      add_fields(g, request, step.curvilinear[0].add_block(grid.geometry.points, grid.name));
      continue;
    }
    add_fields(g, request,
               step.add_grid(grid.geometry, is_only_mesh ? request.grid_name : grid.name));
    has_fields = has_fields || !step.grids.back().fields.empty();
  }
  for (const AssembledAmr& mesh : amr_.meshes()) {
    add_amr_fields(mesh, request,
                   step.add_amr(mesh.geometry, is_only_mesh ? request.grid_name : mesh.name));
    // An AMR mesh has no boxes but those of its fields.
    if (step.amr.back().fields.empty()) step.amr.pop_back();
  }
  for (const auto& entry : annotations_.point_arrays) {
    const std::string& name = entry.first.empty() ? request.points_name : entry.first;
    add_points(entry.first, request, step.add_particles(name));
  }
  if (has_fields || blocks > 0 || !step.unstructured.empty() || !step.amr.empty() ||
      !step.particles.empty())
    return step;
  if (is_empty()) reject("the input is empty");
  reject(request.fields.empty() ? "the input has no point or cell arrays of numbers"
                                : "the input has none of the chosen fields");
}

std::set<ArrayShape> StepBuilder::arrays() const {
  std::set<ArrayShape> all;
  for (const AssembledGrid& grid : grids()) all.insert(grid.arrays.begin(), grid.arrays.end());
  for (const AssembledAmr& mesh : amr_.meshes()) all.insert(mesh.arrays.begin(), mesh.arrays.end());
  for (const auto& [set, arrays] : annotations_.point_arrays) {
    all.insert(arrays.begin(), arrays.end());
  }
  for (const auto& [mesh, summary] : annotations_.cell_meshes) {
    all.insert(mesh.arrays.begin(), mesh.arrays.end());
    for (const Centering centering : {Centering::point, Centering::cell}) {
      const std::string& ids = mesh.id_names[static_cast<int>(centering)];
      if (!ids.empty()) all.insert({ids, centering, Type::int64, 1});
    }
  }
  return all;
}

std::set<std::string> StepBuilder::sent_names() const {
  std::set<std::string> names = annotations_.sent_names;
  for (const ArrayShape& array : arrays()) names.insert(array.name);
  for (const auto& entry : annotations_.attributes) names.insert(entry.first);
  return names;
}

bool StepBuilder::has_wanted_arrays(const StepRequest& request) const {
  return !annotations_.point_arrays.empty() || !annotations_.cell_meshes.empty() ||
         std::ranges::any_of(grids(), &AssembledGrid::is_curvilinear) ||
         std::ranges::any_of(arrays(),
                             [&](const ArrayShape& array) { return request.wants(array.name); });
}

std::string StepBuilder::stored_name(const ArrayShape& array, const std::set<ArrayShape>& among) {
  const auto place = among.find(array);
  if (place == among.begin() || std::prev(place)->name != array.name) return array.name;
  if (std::prev(place)->centering == array.centering) {
    reject("the pieces disagree on the type or the components of ", quote(array.name));
  }
  std::string name = array.name + " (cells)";
  if (array != mask_array(array.centering)) {
    annotations_.warnings.insert(concat("points and cells both have an array ", quote(array.name),
                                        "; that of the cells is stored as ", quote(name)));
  }
  return name;
}

bool StepBuilder::has_empty_set() const {
  return std::any_of(annotations_.point_arrays.begin(), annotations_.point_arrays.end(),
                     [](const auto& entry) { return entry.second.empty(); });
}

void StepBuilder::add_fields(std::size_t which, const StepRequest& request, OutputGrid& output) {
  const AssembledGrid& grid = grids()[which];
  const auto stores_ghosts = [&](Centering centering) {
    return stored_ghosts_[2 * which + static_cast<int>(centering)] > 0;
  };
  std::set<ArrayShape> arrays = wanted_arrays(grid, request);
  for (const Centering centering : {Centering::point, Centering::cell}) {
    if (grid.hides[static_cast<int>(centering)] || stores_ghosts(centering)) {
      arrays.insert(mask_array(centering));
    }
  }
  for (const ArrayShape& array : arrays) {
    const bool is_flags = array == mask_array(array.centering);
    FieldOptions options = completed(
        request.settings.options_for(array.name, grid.is_curvilinear && is_position(array)), array);
    // Pieces that share no points have no flags for the cells between them.
    options.allow_gaps = options.allow_gaps || is_flags;
    OutputField& field = output.add_field(stored_name(array, arrays), array.type, options);
    for (const OwnPiece& place : grid.own) {
      const GridPiece& piece = input_.grids[place.index];
      if (is_flags) {
        add_mask_boxes(piece, place, array.centering, stores_ghosts(array.centering), request,
                       field);
      } else {
        add_boxes(piece, place, array, request, field);
      }
    }
  }
}

void StepBuilder::add_points(const std::string& set, const StepRequest& request,
                             OutputTable& output) const {
  for (const ArrayShape& array : annotations_.point_arrays.at(set)) {
    const bool is_flags = array == mask_array(Centering::point);
    if (!is_position(array) && !is_flags && !request.wants(array.name)) continue;
    FieldOptions options =
        completed(request.settings.options_for(array.name, is_position(array)), array);
    options.allow_gaps = false;
    OutputTableField& field = output.add_field(array.name, array.type, options);
    for (const PointPiece& piece : input_.points) {
      if (piece.set != set) continue;
      const auto samples = piece.arrays.find(array);
      if (samples == piece.arrays.end()) {
        reject("only some pieces of the particles ", quote(output.name), " have ",
               quote(array.name), " as ", array.components, " x ", array.type,
               "; different kinds of particles need blocks with names of their own");
      }
      field.arrays.push_back(
          {piece.count, array.type, samples->second.pointers, samples->second.strides[0]});
    }
  }
}

FieldOptions StepBuilder::completed(FieldOptions options, const ArrayShape& array) const {
  options.components = array.components;
  options.centering = array.centering;
  if (array == mask_array(array.centering)) options.fill.reset();
  const auto fill = annotations_.attributes.find(kFillPrefix + array.name);
  if (!options.fill && is_float(array.type) && fill != annotations_.attributes.end()) {
    if (annotations_.varying.contains(fill->first)) {
      reject("the pieces have different fill values for ", quote(array.name),
             "; choose one with the option fill, or save them apart");
    }
    if (const auto* value = std::get_if<double>(&fill->second)) options.fill = *value;
  }
  const auto bound = annotations_.error_bounds.find(array.name);
  if (bound != annotations_.error_bounds.end() && !bound->second.empty()) {
    const std::vector<double>& errors = bound->second;
    options.inherited_error = errors;
    if (std::ssize(errors) != array.components) {
      options.inherited_error.assign(array.components,
                                     *std::max_element(errors.begin(), errors.end()));
    }
  }
  return options;
}

}  // namespace wavepatch::adapt
