#include "wavepatch/measure/compare.hpp"

#include <set>

#include "measure/compare/compare_meshes.hpp"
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
        const std::optional<std::size_t> partner = steps_.pair(*index, own.time);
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
      if (compared_steps_ == 0 || seen_fields_.contains(name)) continue;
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
  /// That of a dataset counts, if there is one.
  [[nodiscard]] std::optional<std::int64_t> number_of(const Both<std::size_t>& places) const {
    if (inputs_[0]->count() == 1 && inputs_[1]->count() == 1) return {};
    const int side =
        inputs_[1 - steps_.lead()]->numbers.empty() ? steps_.lead() : 1 - steps_.lead();
    return inputs_[side]->numbers[places[side]];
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

  Offer offer_of(int side, std::size_t place, const Contents& contents) {
    const Input& input = *inputs_[side];
    for (const Mesh& mesh : contents.meshes) {
      for (const Samples& field : mesh.fields) seen_fields_.insert(field.name());
    }
    const bool takes_all = selection_.fields.empty() || input.is_one_array;
    const auto is_wanted = [this, takes_all](const std::string& name) {
      return takes_all || std::ranges::count(selection_.fields, name) > 0;
    };
    Offer offer{contents.meshes, is_wanted, input.is_one_array, {}, contents.time};
    if (!input.numbers.empty()) offer.number = input.numbers[place];
    return offer;
  }

  void compare_step(const Both<std::size_t>& places, const Both<const Contents*>& steps) {
    findings_.set_step(number_of(places));
    const Both<Offer> offers{offer_of(0, places[0], *steps[0]), offer_of(1, places[1], *steps[1])};
    compare_times(offers);
    compare_attributes({&steps[0]->attributes, &steps[1]->attributes}, "global attributes",
                       findings_);
    const std::vector<MeshPair> pairs = pair_meshes(offers, findings_);
    double done = 0;
    for (const MeshPair& pair : pairs) {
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
