#include "measure/compare/findings.hpp"

#include "measure/compare/instants.hpp"
#include "measure/compare/labels.hpp"
#include "wavepatch/support/text.hpp"

namespace wavepatch::measure {
namespace {

using namespace detail;

/// Slowest axis first, as in NumPy.
std::string describe_index(const Mesh& mesh, const Index3& index) {
  std::vector<std::int64_t> along{index[2], index[1], index[0]};
  if (mesh.kind == kVariableKind) {
    const Index3 size = folded(mesh.shape);
    std::int64_t flat = (index[2] * size[1] + index[1]) * size[0] + index[0];
    along.resize(mesh.shape.size());
    for (std::size_t axis = along.size(); axis-- > 0; flat /= mesh.shape[axis])
      along[axis] = flat % mesh.shape[axis];
  } else if (mesh.has_rows()) {
    along = {index[0]};
  } else if ((mesh.kind == kAmrKind ? mesh.amr.dimensions : mesh.geometry.dimensions) == 2) {
    along.erase(along.begin());
  }
  std::string text;
  for (const std::int64_t one : along) text += concat(text.empty() ? "" : ", ", one);
  return along.empty() ? "" : concat('[', text, ']');
}

}  // namespace

void Findings::Remarks::add(const std::string& text, std::optional<std::int64_t> step) {
  const auto [place, is_new] = places.try_emplace(text, list.size());
  if (is_new) list.push_back({text});
  std::vector<std::int64_t>& steps = list[place->second].steps;
  if (step && (steps.empty() || steps.back() != *step)) steps.push_back(*step);
}

std::string Findings::contrast(const std::string& first, const std::string& second) const {
  return concat(first, " in ", names_[0], ", but ", second, " in ", names_[1]);
}

std::string Findings::describe_offence(const Mesh& mesh, const Samples& field, int original,
                                       const Offence& offence) const {
  return concat(
      step_ ? concat("in step ", *step_, ", ") : "",
      mesh.block.empty() ? "" : concat("in block ", quote(mesh.block), ", "),
      mesh.kind == kAmrKind ? concat("in refinement ", offence.layer, ", ") : "",
      field.info().components > 1 ? concat("component ", offence.component, " of ") : "",
      field.name(), describe_index(mesh, offence.index), " is ",
      original == 0 ? contrast(offence.original, offence.other)
                    : contrast(offence.other, offence.original),
      has_dates(field.info()) ? ", counted in " + quote(text_of(field.info(), "units")) : "");
}

void Findings::add_field(const Mesh& mesh, const Samples& field, int original, double bound,
                         double pointwise_bound, const Tally& tally) {
  auto found = std::ranges::find(fields_, mesh.name_of(field), &Measured::name);
  if (found == fields_.end())
    found = fields_.insert(found, {mesh.name_of(field), field.info().labels.is_coordinate});
  found->bound = std::max(found->bound, bound);
  found->pointwise_bound = std::max(found->pointwise_bound, pointwise_bound);
  found->tally.add(tally);
  if (found->first_beyond_bound.empty() && tally.first_beyond_bound)
    found->first_beyond_bound = describe_offence(mesh, field, original, *tally.first_beyond_bound);
  if (found->first_mismatched.empty() && tally.first_mismatched)
    found->first_mismatched = describe_offence(mesh, field, original, *tally.first_mismatched);
}

Comparison Findings::finish() {
  Comparison comparison{names_[0], names_[1]};
  set_step({});
  for (const Measured& field : fields_) {
    const Tally& tally = field.tally;
    comparison.fields.push_back({field.name, field.bound, tally.errors(), tally.beyond_bound,
                                 tally.mismatched, field.is_coordinate, field.pointwise_bound});
    if (tally.rounded > 0) {
      note(concat(describe(field.name), " has ", counted(tally.rounded, "value"),
                  " beyond the bound by no more than the rounding of unpacking or of other units"));
    }
    if (tally.beyond_bound > 0) {
      differ(concat(describe(field.name), " has ", counted(tally.beyond_bound, "value"),
                    field.bound > 0 ? " beyond the bound: " : " changed, and no bound: ",
                    field.first_beyond_bound));
    }
    if (tally.mismatched > 0) {
      differ(concat(describe(field.name), " has ", counted(tally.mismatched, "value"),
                    " missing or infinite on one side only: ", field.first_mismatched));
    }
  }
  for (Remarks* remarks : {&differences_, &notes_}) {
    for (Remark& remark : remarks->list) std::ranges::sort(remark.steps);
  }
  comparison.differences = differences_.list;
  comparison.notes = notes_.list;
  return comparison;
}

}  // namespace wavepatch::measure
