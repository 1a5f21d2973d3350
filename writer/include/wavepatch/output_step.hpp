#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <initializer_list>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "wavepatch/info.hpp"
#include "wavepatch/output_unstructured.hpp"
#include "wavepatch/write_options.hpp"

// One rank's description of a step. It points to the caller's arrays and copies none. Building it
// is local and checks nothing: Writer::write() does, so that all ranks get the same error.
namespace wavepatch {

/// Writes the samples of a box to `out`: packed, x fastest, one whole component after the other.
/// It is called on the writing thread, for a patch at most, and twice under a relative tolerance
/// or if samples are hidden.
using SampleSource = std::function<void(const Box& box, void* out)>;

struct OutputBox {
  /// Without ghost layers. Boxes of a point field may share a face; the upper one counts there.
  Box box;
  Type type;
  /// One for all components, or one for each. Empty if `source` is set.
  std::vector<const void*> pointers{};
  Memory memory{};
  SampleSource source{};
};

struct OutputField {
  std::string name;
  Type type;
  FieldOptions options{};
  std::vector<OutputBox> boxes{};

  template <class T>
  OutputField& add_box(const Box& box, const T* samples, const Memory& memory = {}) {
    return add_box(box, {samples}, memory);
  }
  /// With a pointer per component.
  template <class T>
  OutputField& add_box(const Box& box, std::initializer_list<T*> components,
                       const Memory& memory = {}) {
    const std::vector<const void*> pointers(components.begin(), components.end());
    boxes.push_back({box, type_of<T>(), pointers, memory});
    return *this;
  }
  /// For samples that are computed or read on demand.
  OutputField& add_box(const Box& box, SampleSource source) {
    boxes.push_back({box, type, {}, {}, std::move(source)});
    return *this;
  }
};

struct OutputGrid {
  std::string name;
  Geometry geometry;
  std::deque<OutputField> fields{};

  OutputField& add_field(std::string field_name, Type type, FieldOptions options = {}) {
    return fields.emplace_back(OutputField{std::move(field_name), type, std::move(options)});
  }
  template <class T>
  OutputField& add_field(std::string field_name, FieldOptions options = {}) {
    return add_field(std::move(field_name), type_of<T>(), std::move(options));
  }
};

struct OutputAmrField {
  std::string name;
  Type type;
  /// `centering` does not apply: the samples are on the cells, except along `nodal` axes.
  FieldOptions options{};
  Nodal nodal{};
  /// With their refinements. They are in the field's own indices, so one longer along a nodal axis.
  std::vector<std::pair<int, OutputBox>> boxes{};

  template <class T>
  OutputAmrField& add_box(int refinement, const Box& box, const T* samples,
                          const Memory& memory = {}) {
    return add_box(refinement, box, {samples}, memory);
  }

  /// With a pointer per component.
  template <class T>
  OutputAmrField& add_box(int refinement, const Box& box, std::initializer_list<T*> components,
                          const Memory& memory = {}) {
    const std::vector<const void*> pointers(components.begin(), components.end());
    boxes.emplace_back(refinement, OutputBox{box, type_of<T>(), pointers, memory});
    return *this;
  }

  /// For samples that are computed or read on demand.
  OutputAmrField& add_box(int refinement, const Box& box, SampleSource source) {
    boxes.emplace_back(refinement, OutputBox{box, type, {}, {}, std::move(source)});
    return *this;
  }
};

/// The mesh has the boxes that its fields are given. On each rank all fields have the same ones,
/// except that a field with `allow_gaps` may lack some.
struct OutputAmr {
  std::string name;
  AmrGeometry geometry;
  Attributes attributes{};
  std::deque<OutputAmrField> fields{};
  /// Refinement 0 need not fill the domain. The same holds if a field has `allow_gaps`.
  bool allow_gaps = false;

  OutputAmrField& add_field(std::string field_name, Type type, FieldOptions options = {},
                            const Nodal& nodal = {}) {
    return fields.emplace_back(
        OutputAmrField{std::move(field_name), type, std::move(options), nodal});
  }

  template <class T>
  OutputAmrField& add_field(std::string field_name, FieldOptions options = {},
                            const Nodal& nodal = {}) {
    return add_field(std::move(field_name), type_of<T>(), std::move(options), nodal);
  }
};

/// A block is described as a grid is, but of its geometry only `points` and `dimensions` count. Its
/// field kPosition says where the points are. Blocks may have different fields.
struct OutputCurvilinear {
  std::string name;
  Attributes attributes{};
  std::deque<OutputGrid> blocks{};

  /// A mesh's only block needs no name. A surface has 1 point along one axis.
  OutputGrid& add_block(const Index3& points, std::string block_name = {}) {
    return blocks.emplace_back(OutputGrid{
        std::move(block_name), {.points = points, .dimensions = points[2] == 1 ? 2 : 3}});
  }
};

/// It needs a field named kPosition.
struct OutputTable {
  std::string name;
  Attributes attributes{};
  std::deque<OutputTableField> fields{};

  OutputTableField& add_field(std::string field_name, Type type, FieldOptions options = {}) {
    return fields.emplace_back(OutputTableField{std::move(field_name), type, std::move(options)});
  }
  template <class T>
  OutputTableField& add_field(std::string field_name, FieldOptions options = {}) {
    return add_field(std::move(field_name), type_of<T>(), std::move(options));
  }
};

// A particle set is a table with a row for each particle.
using OutputParticles = OutputTable;
using OutputParticleField = OutputTableField;
using ParticleArray = RowArray;

/// A rank may leave out the meshes and fields of which it has nothing. What several
/// ranks declare must agree.
struct OutputStep {
  std::int64_t step = 0;
  /// The step's number if it is not set.
  std::optional<double> time{};
  Attributes attributes{};
  std::deque<OutputGrid> grids{};
  std::deque<OutputParticles> particles{};
  std::deque<OutputAmr> amr{};
  std::deque<OutputCurvilinear> curvilinear{};
  std::deque<OutputUnstructured> unstructured{};

  /// A step's only grid needs no name. References to grids and fields stay valid as more are added.
  OutputGrid& add_grid(Geometry geometry, std::string name = {}) {
    return grids.emplace_back(OutputGrid{std::move(name), std::move(geometry)});
  }
  OutputAmr& add_amr(AmrGeometry geometry, std::string name = {}) {
    return amr.emplace_back(OutputAmr{std::move(name), std::move(geometry)});
  }

  OutputCurvilinear& add_curvilinear(std::string name = {}) {
    return curvilinear.emplace_back(OutputCurvilinear{std::move(name)});
  }

  OutputUnstructured& add_unstructured(std::string name = {}) {
    return unstructured.emplace_back(OutputUnstructured{std::move(name)});
  }

  OutputParticles& add_particles(std::string name) {
    return particles.emplace_back(OutputParticles{std::move(name)});
  }
};

}  // namespace wavepatch
