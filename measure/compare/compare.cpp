#include "wavepatch/measure/compare.hpp"

#include <set>

#include "measure/compare/compare_meshes.hpp"
#include "measure/compare/instants.hpp"
#include "measure/compare/labels.hpp"
#include "measure/compare/step_pairs.hpp"
#include "measure/contents/contents.hpp"
#include "wavepatch/support/text.hpp"

namespace wavepatch::measure {
namespace {

using namespace detail;

class Comparer {
 public:
  Comparer(const Both<const Input*>& inputs, const Selection& selection)
      : inputs_(inputs), selection_(selection), findings_(inputs), steps_(inputs, selection) {}

  Comparison run() {
    const int lead = steps_.lead();
    while (const std::optional<std::size_t> index = steps_.next()) {
      visit_step(*inputs_[lead], *index, [&](const Contents& own) {
        const std::optional<std::size_t> partner = steps_.pair(*index, own);
        if (!partner) return;
        visit_step(*inputs_[1 - lead], *partner, [&](const Contents& other) {
          lead == 0 ? compare_step({*index, *partner}, {&own, &other})
                    : compare_step({*partner, *index}, {&other, &own});
        });
      });
    }
    findings_.set_step({});
    for (int side = 0; side < 2; ++side) report_unpaired_steps(side);
    for (const std::string& name : selection_.fields) {
      const auto is_named = [&](const std::string& field) { return Selection::names(name, field); };
      if (compared_steps_ == 0 || std::ranges::any_of(seen_fields_, is_named)) continue;
      fail(ErrorKind::not_found, "neither input has a field ", quote(name));
    }
    if (compared_meshes_ == 0) findings_.differ("they have nothing in common");
    Comparison comparison = findings_.finish();
    comparison.steps = compared_steps_;
    comparison.is_partial =
        selection_.steps || !selection_.fields.empty() || inputs_[0]->part || inputs_[1]->part;
    return comparison;
  }

 private:
  /// That of a dataset counts, or else that of the longer input.
  [[nodiscard]] std::optional<std::int64_t> number_of(const Both<std::size_t>& places) const {
    if (inputs_[0]->count() == 1 && inputs_[1]->count() == 1) return {};
    const int side = inputs_[1 - steps_.lead()]->times.empty() ? steps_.lead() : 1 - steps_.lead();
    return inputs_[side]->numbers[places[side]];
  }

  /// A labelled step's own time is a reader's choice among its variables, or else its number.
  static bool are_timed_by_labels(const Both<const Contents*>& steps, const Both<Offer>& offers) {
    for (int side = 0; side < 2; ++side) {
      for (const Samples* clock : clocks_of(*steps[side])) {
        if (std::ranges::count(steps[1 - side]->meshes, clock->name(), &Mesh::name) > 0)
          return true;
      }
    }
    return std::ranges::all_of(offers, [](const Offer& offer) {
      return !offer.time || *offer.time == static_cast<double>(offer.number.value_or(0));
    });
  }

  void compare_times(const Both<Offer>& steps) {
    const Both<std::optional<double>> times{steps[0].time, steps[1].time};
    if (times[0] && times[1] && *times[0] != *times[1])
      findings_.differ(
          concat("the time is ", findings_.contrast(concat(*times[0]), concat(*times[1]))));
    for (int side = 0; side < 2; ++side) {
      // A step that was given no time has its number as one.
      const auto number = static_cast<double>(steps[side].number.value_or(0));
      if (times[side].value_or(number) != number && !times[1 - side])
        findings_.note(concat("only ", findings_.name(side), " has a time"));
    }
  }

  Offer offer_of(int side, std::size_t place, const Contents& contents,
                 const std::set<std::string>& coordinates) {
    const Input& input = *inputs_[side];
    for (const Mesh& mesh : contents.meshes) {
      for (const Samples& field : mesh.fields) seen_fields_.insert(field.name());
    }
    const bool takes_all = selection_.fields.empty() || input.is_one_array;
    const auto is_wanted = [this, takes_all, &coordinates](const std::string& name) {
      return takes_all || selection_.names(name) || coordinates.contains(name);
    };
    Offer offer{contents.meshes,       is_wanted, input.is_one_array,
                is_labelled(contents), {},        contents.time};
    if (!input.numbers.empty()) offer.number = input.numbers[place];
    return offer;
  }

  void compare_step(const Both<std::size_t>& places, const Both<const Contents*>& steps) {
    findings_.set_step(number_of(places));
    const bool has_coordinates =
        is_labelled(*steps[0]) && is_labelled(*steps[1]) && !inputs_[0]->part && !inputs_[1]->part;
    if (!has_coordinates) return compare_contents(places, steps, false);
    const Contents first = by_its_labels(*steps[0]);
    const Contents second = by_its_labels(*steps[1]);
    compare_contents(places, {&first, &second}, true);
  }

  void compare_contents(const Both<std::size_t>& places, const Both<const Contents*>& steps,
                        bool has_coordinates) {
    std::set<std::string> coordinates;
    if (has_coordinates && !selection_.fields.empty())
      coordinates =
          coordinates_of(steps, [&](const std::string& name) { return selection_.names(name); });
    const Both<Offer> offers{offer_of(0, places[0], *steps[0], coordinates),
                             offer_of(1, places[1], *steps[1], coordinates)};
    if (!has_coordinates || !are_timed_by_labels(steps, offers)) compare_times(offers);
    compare_attributes({&steps[0]->attributes, &steps[1]->attributes}, "global attributes",
                       findings_);
    std::vector<MeshPair> pairs = pair_meshes(offers, findings_);
    double done = 0;
    for (MeshPair& pair : pairs) {
      pair.has_coordinates = has_coordinates;
      compare_meshes(pair, findings_, [&](double part) {
        const double steps_done = static_cast<double>(compared_steps_) +
                                  (done + part) / static_cast<double>(pairs.size());
        if (selection_.progress)
          selection_.progress(std::min(steps_done / static_cast<double>(steps_.expected()), 1.0));
      });
      ++done;
    }
    compared_meshes_ += std::ssize(pairs);
    ++compared_steps_;
  }

  void report_unpaired_steps(int side) {
    const std::vector<std::size_t> places = steps_.unpaired(side);
    const Input& input = *inputs_[side];
    if (input.numbers.empty() && !places.empty()) {
      return findings_.differ(concat(input.name, " has one step, and ", inputs_[1 - side]->name,
                                     " has several; choose the one to compare it with"));
    }
    for (const std::size_t place : places) {
      findings_.set_step(input.numbers[place]);
      findings_.differ(concat(inputs_[1 - side]->name, " lacks ",
                              places.size() > 1 ? "steps" : "a step", " that ", input.name,
                              " has"));
    }
    findings_.set_step({});
  }

  Both<const Input*> inputs_;
  const Selection& selection_;
  Findings findings_;
  StepPairs steps_;
  std::set<std::string> seen_fields_;
  std::int64_t compared_steps_ = 0;
  std::int64_t compared_meshes_ = 0;
};

}  // namespace

Comparison compare(const Input& first, const Input& second, const Selection& selection) {
  return Comparer({&first, &second}, selection).run();
}

}  // namespace wavepatch::measure
