#include "writer/vtk/step/write_step.hpp"

#include <vtkDataSetAttributes.h>

#include "core/geometry/view.hpp"
#include "core/util/sample.hpp"
#include "writer/vtk/step/grids.hpp"
#include "writer/vtk/step/pieces.hpp"

namespace wavepatch::vtkio {
namespace {

using namespace detail;

constexpr const char* kFillPrefix = "FillValue:";

/// Blanking is kept as a field of VTK's own name, so that it applies again when that is read.
ArrayShape blanking_array(Centering centering) {
  return {vtkDataSetAttributes::GhostArrayName(), centering, Type::uint8, 1};
}

SampleSource blanking_source(const std::uint8_t* flags, const Box& array, Centering centering) {
  return [=](const Box& box, void* out) {
    const std::span samples(static_cast<std::uint8_t*>(out), box.volume());
    if (flags != nullptr) {
      copy_box(packed_view(reinterpret_cast<const std::byte*>(flags), array, 1),
               packed_view(static_cast<std::byte*>(out), box, 1), box, 1);
    }
    const std::uint8_t kept = flags != nullptr ? hidden_flags(centering) : 0;
    for (std::uint8_t& sample : samples) sample &= kept;
  };
}

class StepBuilder {
 public:
  /// Collective.
  StepBuilder(const Ranks& ranks, vtkDataObject* data, const StepRequest& request)
      : request_(request) {
    Bytes shapes;
    Bytes annotations;
    ranks.all_do([&] {
      Annotations mine;
      pieces_ = collect_pieces(data, mine);
      annotations = mine.packed();
      for (const Piece& piece : pieces_) {
        put(shapes, ranks.rank());
        put_shape(shapes, piece.shape);
      }
    });
    annotations_.add(ranks.fold(annotations, [](ByteSpan lower, ByteSpan higher) {
      Annotations both;
      both.add(lower);
      both.add(higher);
      return both.packed();
    }));
    shapes = ranks.concatenate(shapes, true);
    for (ByteReader in(shapes); !in.done();) {
      if (in.get<int>() < ranks.rank()) ++first_piece_;
      shapes_.push_back(get_shape(in));
    }
  }

  OutputStep build(std::int64_t number) {
    check_arrays();
    OutputStep step{number, request_.time, annotations_.attributes};
    std::erase_if(step.attributes,
                  [](const auto& entry) { return entry.first.starts_with(kFillPrefix); });
    if (const auto time = step.attributes.extract("TimeValue"); time && !step.time) {
      std::visit([&](const auto& value) { step.time = parse_number<double>(concat(value)); },
                 time.mapped());
    }
    const std::vector<PlacedGrid> grids = assemble_grids(shapes_);
    for (const PlacedGrid& grid : grids) {
      add_fields(grid,
                 step.add_grid(grid.geometry, grids.size() == 1 ? request_.grid_name : grid.name));
    }
    return step;
  }

  [[nodiscard]] const std::set<std::string>& warnings() const { return annotations_.warnings; }

 private:
  void check_arrays() const {
    if (shapes_.empty()) reject("the input is empty");
    std::set<ArrayShape> all;
    for (const PieceShape& shape : shapes_) all.insert(shape.arrays.begin(), shape.arrays.end());
    if (all.empty()) reject("the input has no point or cell arrays of numbers");
    for (const std::string& name : request_.fields) {
      if (std::none_of(all.begin(), all.end(), [&](const auto& one) { return one.name == name; })) {
        fail(ErrorKind::not_found, "the input has no array ", quote(name),
             "; its arrays: ", list_names(all));
      }
    }
  }

  [[nodiscard]] std::set<ArrayShape> wanted_arrays(const PlacedGrid& grid) const {
    const std::vector<std::string>& names = request_.fields;
    std::set<ArrayShape> arrays;
    for (const PlacedPiece& piece : grid.pieces) {
      const PieceShape& shape = shapes_[piece.index];
      for (const ArrayShape& array : shape.arrays) {
        if (names.empty() || std::count(names.begin(), names.end(), array.name) > 0) {
          arrays.insert(array);
        }
      }
      for (const Centering centering : {Centering::point, Centering::cell}) {
        if (shape.hides[static_cast<int>(centering)]) arrays.insert(blanking_array(centering));
      }
    }
    return arrays;
  }

  void add_fields(const PlacedGrid& grid, OutputGrid& output) {
    const ArrayShape* previous = nullptr;
    for (const ArrayShape& array : wanted_arrays(grid)) {
      std::string name = array.name;
      if (previous != nullptr && previous->name == name) {
        if (previous->centering == array.centering) {
          reject("the pieces disagree on the type or the components of ", quote(name));
        }
        // Hidden points hide the cells around them, so flags for the cells add nothing.
        if (array == blanking_array(Centering::cell)) continue;
        name += " (cells)";
        annotations_.warnings.insert(concat("points and cells both have an array ",
                                            quote(array.name), "; that of the cells is stored as ",
                                            quote(name)));
      }
      previous = &array;
      OutputField& field = output.add_field(name, array.type, options_for(array));
      for (const PlacedPiece& piece : grid.pieces) add_boxes(grid, piece, array, field);
    }
  }

  [[nodiscard]] FieldOptions options_for(const ArrayShape& array) const {
    FieldOptions options = request_.options;
    options.components = array.components;
    options.centering = array.centering;
    if (array == blanking_array(array.centering)) options.fill.reset();
    const auto fill = annotations_.attributes.find(kFillPrefix + array.name);
    if (!options.fill && is_float(array.type) && fill != annotations_.attributes.end()) {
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

  void add_boxes(const PlacedGrid& grid, const PlacedPiece& placed, const ArrayShape& array,
                 OutputField& field) const {
    if (placed.index < first_piece_ || placed.index >= first_piece_ + pieces_.size()) return;
    const Piece& piece = pieces_[placed.index - first_piece_];
    Box held{placed.first_point, piece.shape.geometry.extent(array.centering).hi};
    for (int axis = 0; axis < 3; ++axis) held.hi[axis] += held.lo[axis];
    const auto samples = piece.arrays.find(array);
    for (const Box& box : supplied_boxes(grid, placed, array.centering)) {
      if (samples != piece.arrays.end()) {
        field.boxes.push_back(
            {box, array.type, {samples->second->GetVoidPointer(0)}, {.array = held}});
      } else if (array == blanking_array(array.centering)) {
        field.add_box(box, blanking_source(piece.ghosts[static_cast<int>(array.centering)], held,
                                           array.centering));
      }
    }
  }

  const StepRequest& request_;
  Annotations annotations_;
  /// Of all ranks. This rank's start at first_piece_.
  std::vector<PieceShape> shapes_;
  std::size_t first_piece_ = 0;
  std::vector<Piece> pieces_;
};

}  // namespace

WrittenStep write_step(const Ranks& ranks, Writer& writer, vtkDataObject* data,
                       const StepRequest& request) {
  StepBuilder builder(ranks, data, request);
  OutputStep step;
  ranks.all_do(
      [&] { step = builder.build(request.step.value_or(writer.last_step().value_or(-1) + 1)); });
  return {writer.write(step), builder.warnings()};
}

Writer open_writer(const Ranks& ranks, const std::string& path, const WriteOptions& options) {
  return ranks.size() > 1 ? Writer(ranks.communicator(), path, options) : Writer(path, options);
}

}  // namespace wavepatch::vtkio
