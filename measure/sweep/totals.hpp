#pragma once

#include "measure/sweep/trials.hpp"

namespace wavepatch::measure {

/// Adds up the trials of each field over its blocks and steps, and gives them to the sweep.
class SweepTotals {
 public:
  SweepTotals(const SweepOptions& options, Sweep& sweep) : options_(options), sweep_(sweep) {}

  /// `name` is what the caption of a slice calls it.
  void begin_step(std::string name) { step_ = std::move(name); }
  /// How many more fields get a slice, from that one on.
  [[nodiscard]] std::size_t slices_from(const FieldName& name) const;
  void add(const Mesh& mesh, const Samples& field, const Trials& trials);
  /// The steps that were tried stand for all.
  void finish();

 private:
  struct Totals {
    Trials trials;
    /// It is stored once, however many steps there are.
    bool is_static = false;
    /// A file has it once, and a dataset in every step.
    bool is_repeated = false;
  };

  [[nodiscard]] std::size_t place_of(const FieldName& name) const;
  /// To the last field.
  void add_slice(const Mesh& mesh, Slice slice);

  const SweepOptions& options_;
  Sweep& sweep_;
  /// By field of the sweep.
  std::vector<Totals> totals_;
  std::string step_;
};

}  // namespace wavepatch::measure
