#pragma once

#include <map>

#include "measure/contents/mesh.hpp"
#include "measure/errors/tally.hpp"
#include "wavepatch/measure/compare.hpp"

namespace wavepatch::measure {

/// Something of each of the two inputs.
template <class T>
using Both = std::array<T, 2>;

/// What a comparison has found so far.
class Findings {
 public:
  explicit Findings(const Both<const Input*>& inputs)
      : inputs_(inputs), names_{inputs[0]->name, inputs[1]->name} {}

  [[nodiscard]] const Input& input(int side) const { return *inputs_[side]; }
  [[nodiscard]] const std::string& name(int side) const { return names_[side]; }
  /// That side, unless only the other has names of its own for its fields.
  [[nodiscard]] int naming_side(int side) const {
    return inputs_[side]->is_one_array && !inputs_[1 - side]->is_one_array ? 1 - side : side;
  }
  /// Such as "3 in 'a', but 4 in 'b'".
  [[nodiscard]] std::string contrast(const std::string& first, const std::string& second) const;

  /// What follows is about that step, or about none.
  void set_step(std::optional<std::int64_t> step) { step_ = step; }
  void differ(const std::string& text) { differences_.add(text, step_); }
  void note(const std::string& text) { notes_.add(text, step_); }
  /// A field of `mesh`, whose original is on that side.
  void add_field(const Mesh& mesh, const Samples& field, int original, double bound,
                 double pointwise_bound, const Tally& tally);

  [[nodiscard]] Comparison finish();

 private:
  struct Remarks {
    std::vector<Remark> list;
    std::map<std::string, std::size_t> places;

    void add(const std::string& text, std::optional<std::int64_t> step);
  };
  struct Measured {
    FieldName name;
    bool is_coordinate = false;
    double bound = 0;
    double pointwise_bound = 0;
    Tally tally{};
    std::string first_beyond_bound{};
    std::string first_mismatched{};
  };

  [[nodiscard]] std::string describe_offence(const Mesh& mesh, const Samples& field, int original,
                                             const Offence& offence) const;

  Both<const Input*> inputs_;
  Both<std::string> names_;
  std::optional<std::int64_t> step_;
  Remarks differences_;
  Remarks notes_;
  std::vector<Measured> fields_;
};

}  // namespace wavepatch::measure
