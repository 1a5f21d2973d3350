#pragma once

#include <algorithm>
#include <cstdint>
#include <deque>
#include <functional>
#include <initializer_list>
#include <memory>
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

  /// The parts of a complex number lie side by side, even if whole components follow each other.
  template <class T>
  static OutputBox of_complex(const Box& box, const std::complex<T>* samples, const Memory& memory,
                              int components) {
    OutputBox given{box, type_of<T>(), {samples}, memory};
    if (!memory.planar) return given;
    const Index3 size = memory.array.value_or(box).size();
    constexpr std::int64_t bytes = sizeof(*samples);
    given.memory = {memory.array, memory.strides.value_or(
                                      Index3{bytes, bytes * size[0], bytes * size[0] * size[1]})};
    given.pointers.clear();
    for (int c = 0; c < components; ++c) {
      const std::complex<T>* first = samples + c / 2 * size[0] * size[1] * size[2];
      given.pointers.push_back(reinterpret_cast<const T*>(first) + c % 2);
    }
    return given;
  }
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
  template <class T>
  OutputField& add_box(const Box& box, const std::complex<T>* samples, const Memory& memory = {}) {
    boxes.push_back(OutputBox::of_complex(box, samples, memory, options.components));
    return *this;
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
  OutputField& add_field(std::string field_name, const FieldOptions& options = {}) {
    return add_field(std::move(field_name), type_of<typename PartsOf<T>::Part>(), options.of<T>());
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
  template <class T>
  OutputAmrField& add_box(int refinement, const Box& box, const std::complex<T>* samples,
                          const Memory& memory = {}) {
    boxes.emplace_back(refinement, OutputBox::of_complex(box, samples, memory, options.components));
    return *this;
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
  OutputAmrField& add_field(std::string field_name, const FieldOptions& options = {},
                            const Nodal& nodal = {}) {
    return add_field(std::move(field_name), type_of<typename PartsOf<T>::Part>(), options.of<T>(),
                     nodal);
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
  OutputTableField& add_field(std::string field_name, const FieldOptions& options = {}) {
    return add_field(std::move(field_name), type_of<typename PartsOf<T>::Part>(), options.of<T>());
  }
};

// A particle set is a table with a row for each particle.
using OutputParticles = OutputTable;
using OutputParticleField = OutputTableField;
using ParticleArray = RowArray;

/// Values that are on no mesh. One rank may give all of them, or every rank the same, or each rank
/// its own rows. Its boxes are in the indices of `folded(shape)`.
struct OutputVariable : OutputField {
  /// Slowest axis first. Empty for a single value.
  std::vector<std::int64_t> shape{};
  /// Its values, if its meaning is `text`.
  std::vector<std::string> texts{};
  /// Keeps alive what its boxes point to, where that is not the caller's.
  std::shared_ptr<const void> kept{};

  /// The values from `first` on along the slowest axis, packed.
  template <class T>
  OutputVariable& add_rows(std::int64_t first, std::int64_t count, const T* values) {
    add_box(rows(first, count), values);
    return *this;
  }
  template <class T>
  OutputVariable& add_values(const T* values) {
    add_box({{}, folded(shape)}, values);
    return *this;
  }
  [[nodiscard]] Box rows(std::int64_t first, std::int64_t count) const {
    Box box{{}, folded(shape)};
    const std::size_t axis = std::clamp<std::size_t>(shape.size(), 1, 3) - 1;
    const std::int64_t each = shape.empty() || shape[0] == 0 ? 1 : box.hi[axis] / shape[0];
    box.lo[axis] = first * each;
    box.hi[axis] = (first + count) * each;
    return box;
  }
};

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
  std::deque<OutputVariable> variables{};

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
  OutputVariable& add_variable(std::string name, Type type, std::vector<std::int64_t> shape,
                               FieldOptions options = {}) {
    return variables.emplace_back(
        OutputVariable{{std::move(name), type, std::move(options)}, std::move(shape)});
  }
  template <class T>
  OutputVariable& add_variable(std::string name, std::vector<std::int64_t> shape,
                               const FieldOptions& options = {}) {
    return add_variable(std::move(name), type_of<typename PartsOf<T>::Part>(), std::move(shape),
                        options.of<T>());
  }
  /// A variable of one number, which is copied.
  template <class T>
  OutputVariable& add_number(std::string name, T value, const FieldOptions& options = {}) {
    const auto copy = std::make_shared<const T>(value);
    OutputVariable& variable = add_variable<T>(std::move(name), {}, options);
    variable.kept = copy;
    return variable.add_values(copy.get());
  }
  /// A variable that is a list of texts.
  OutputVariable& add_texts(std::string name, std::vector<std::string> texts,
                            FieldOptions options = {}) {
    options.meaning = Meaning::text;
    OutputVariable& variable =
        add_variable(std::move(name), Type::uint8, {std::ssize(texts)}, std::move(options));
    variable.texts = std::move(texts);
    return variable;
  }
};

}  // namespace wavepatch
