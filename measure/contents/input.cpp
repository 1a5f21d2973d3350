#include "measure/contents/contents.hpp"
#include "wavepatch/support/text.hpp"

namespace wavepatch::measure {
namespace {

using namespace detail;

void keep_only(const Input::Part& part, std::vector<Mesh>& meshes) {
  std::erase_if(meshes,
                [&](const Mesh& mesh) { return mesh.kind != part.kind || mesh.name != part.mesh; });
  for (Mesh& mesh : meshes) {
    std::erase_if(mesh.fields, [&](const Samples& field) {
      return part.field && field.name() != part.field && !mesh.is_part_of_mesh(field.info());
    });
  }
}

Contents stored_contents(const Input& input, const Step& step) {
  Contents contents{step.info().time, step.info().attributes, meshes_of(step)};
  if (input.part) keep_only(*input.part, contents.meshes);
  return contents;
}

Contents given_contents(const Input& input, const OutputStep& step) {
  Contents contents{step.time, step.attributes, meshes_of(step)};
  if (input.is_one_array || (input.numbers.empty() && step.time == static_cast<double>(step.step)))
    contents.time.reset();
  for (Mesh& mesh : contents.meshes) {
    const Geometry& geometry = mesh.geometry;
    mesh.is_placed =
        !input.may_lack_geometry || mesh.kind != kGridKind ||
        geometry != Geometry{.points = geometry.points, .dimensions = geometry.dimensions};
  }
  return contents;
}

}  // namespace

Input Input::of(const Dataset& dataset, std::string name) {
  Input input{.name = std::move(name), .attributes = dataset.attributes(), .holds_markers = true};
  for (const StepEntry& entry : dataset.steps()) {
    // Opening a step whose line of the log is damaged throws, and says so.
    if (entry.step < 0) std::ignore = dataset.step_at(std::ssize(input.numbers));
    input.numbers.push_back(entry.step);
    input.times.push_back(entry.time);
  }
  if (input.numbers.empty()) fail(ErrorKind::not_found, input.name, " has no steps");
  input.stored = [dataset](std::size_t index) {
    return dataset.step_at(static_cast<std::int64_t>(index));
  };
  return input;
}

bool Selection::names(std::string_view given, std::string_view field) {
  if (given == field) return true;
  while (given.starts_with('/')) given.remove_prefix(1);
  while (given.ends_with('/')) given.remove_suffix(1);
  return concat(field, '/').starts_with(concat(given, '/'));
}

bool Selection::names(std::string_view field) const {
  return std::ranges::any_of(fields, [&](const std::string& given) { return names(given, field); });
}

void Selection::choose_steps(std::vector<std::int64_t> numbers) {
  std::ranges::sort(numbers);
  numbers.erase(std::unique(numbers.begin(), numbers.end()), numbers.end());
  steps = [numbers](const std::vector<std::int64_t>& present) {
    for (const std::int64_t number : numbers) {
      if (std::ranges::binary_search(present, number)) continue;
      fail(ErrorKind::not_found, "there is no step ", number, "; the steps go from ",
           present.front(), " to ", present.back());
    }
    return numbers;
  };
}

void visit_step(const Input& input, std::size_t index,
                const std::function<void(const Contents&)>& visit) {
  const auto complete = [&](Contents contents) {
    contents.attributes.insert(input.attributes.begin(), input.attributes.end());
    visit(contents);
  };
  if (input.source == nullptr) return complete(stored_contents(input, input.stored(index)));
  // A file without a time gets its number as one. This number tells that from a real time.
  constexpr std::int64_t kUnlikelyNumber = 987'654'321'012;
  const std::optional<std::int64_t> before = input.numbers.empty() ? kUnlikelyNumber
                                             : index == 0          ? std::optional<std::int64_t>()
                                                                   : input.numbers[index - 1];
  input.source->open(index)(before,
                            [&](const OutputStep& step) { complete(given_contents(input, step)); });
}

}  // namespace wavepatch::measure
