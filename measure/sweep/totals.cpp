#include "measure/sweep/totals.hpp"

#include "measure/sweep/slices.hpp"
#include "wavepatch/support/attributes.hpp"

namespace wavepatch::measure {

using namespace detail;

std::size_t SweepTotals::place_of(const FieldName& name) const {
  return std::ranges::find(sweep_.fields, name, &FieldSweep::name) - sweep_.fields.begin();
}

std::size_t SweepTotals::slices_from(const FieldName& name) const {
  const bool is_new = place_of(name) == sweep_.fields.size();
  return is_new ? options_.slices - std::min(options_.slices, sweep_.fields.size()) : 0;
}

void SweepTotals::add(const Mesh& mesh, const Samples& field, const Trials& trials) {
  const FieldInfo& info = field.stored();
  const FieldName name = mesh.name_of(field);
  const std::size_t place = place_of(name);
  if (place == sweep_.fields.size()) {
    const std::string* units = text_attribute(info.attributes, "units");
    sweep_.fields.push_back({name, info.type, info.components, units != nullptr ? *units : ""});
    totals_.push_back(
        {{std::vector<Outcome>(trials.outcomes.size())},
         mesh.kind == kVariableKind && info.labels.step_dimension.empty(),
         mesh.kind != kVariableKind && info.labels.step_dimension.empty() && sweep_.steps > 1});
    if (trials.slice) add_slice(mesh, *trials.slice);
  } else if (totals_[place].is_static) {
    return;
  }
  Trials& total = totals_[place].trials;
  total.values += trials.values;
  total.values_tried += trials.values_tried;
  sweep_.fields[place].raw_bytes += static_cast<double>(trials.values * size_of(info.type));
  for (std::size_t t = 0; t < total.outcomes.size(); ++t) {
    total.outcomes[t].bound = std::max(total.outcomes[t].bound, trials.outcomes[t].bound);
    total.outcomes[t].bytes += trials.outcomes[t].bytes;
    total.outcomes[t].tally.add(trials.outcomes[t].tally);
  }
  if (mesh.is_position(info)) {
    sweep_.notes.insert("positions take a tolerance of their own, and none that is for all fields");
  } else if (mesh.has_rows() || mesh.kind == kCurvilinearKind) {
    sweep_.notes.insert("the sizes are those of the fields, without their mesh");
  }
  if (total.notes.empty()) total.notes = trials.notes;
  if (total.notes.empty() && std::ranges::max(info.tolerance) > 0)
    total.notes.emplace_back(" is lossy already, and these errors come on top of its own");
}

void SweepTotals::add_slice(const Mesh& mesh, Slice slice) {
  slice.trial = trial_of_slice(options_);
  const double pointwise = options_.tolerances[slice.trial].pointwise;
  if (pointwise > 0) make_relative(slice, pointwise);
  const std::string within = std::exchange(slice.caption, step_);
  for (const std::string& part :
       {mesh.block.empty() ? "" : "block " + quote(mesh.block),
        std::string(mesh.kind == kAmrKind ? "refinement 0" : ""),
        std::string(sweep_.fields.back().components > 1 ? "component 0" : ""), within,
        std::string(pointwise > 0 ? "log10 of the magnitude" : "")})
    slice.caption += concat(slice.caption.empty() || part.empty() ? "" : ", ", part);
  sweep_.fields.back().slice = std::move(slice);
}

void SweepTotals::finish() {
  for (std::size_t f = 0; f < totals_.size(); ++f) {
    FieldSweep& field = sweep_.fields[f];
    const Trials& total = totals_[f].trials;
    const double times = totals_[f].is_static ? 1
                                              : static_cast<double>(sweep_.steps) /
                                                    static_cast<double>(sweep_.steps_tried);
    field.raw_bytes *= times;
    if (totals_[f].is_repeated) {
      field.raw_bytes /= static_cast<double>(sweep_.steps);
      sweep_.notes.insert(
          describe(field.name) +
          " has no dimension of time, so its raw size counts once, but it is stored in every step");
    }
    if (total.values > 0)
      field.fraction = std::min(1.0, static_cast<double>(total.values_tried) /
                                         static_cast<double>(total.values)) /
                       times;
    for (std::size_t t = 0; t < total.outcomes.size(); ++t) {
      const Outcome& outcome = total.outcomes[t];
      field.trials.push_back({options_.tolerances[t], outcome.bound,
                              std::max(outcome.bytes * times, 1.0), outcome.tally.errors()});
    }
    for (const std::string& note : total.notes) sweep_.notes.insert(describe(field.name) + note);
  }
}

}  // namespace wavepatch::measure
