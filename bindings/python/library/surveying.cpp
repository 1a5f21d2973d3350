// Goes through many steps for xarray, so that Python needs to look only at those that differ.
#include <cmath>

#include "bindings/python/library/calls.hpp"
#include "core/format/stored_samples.hpp"
#include "wavepatch/reader.hpp"
#include "wavepatch/support/interruption.hpp"
#include "wavepatch/support/parallel.hpp"

namespace wavepatch::python {
namespace {

bool is_constant(const FieldInfo& field) {
  return field.labels.step_dimension.empty();
}

/// What arrays must have alike to be stacked. Where values are to be the same, another range or
/// size shows without any reading that they are not.
Json form_of(Json array, bool with_values) {
  for (const char* key : {"tolerance", "coarse_error"}) array.erase(key);
  if (with_values) return array;
  for (const char* key : {"range", "stored_bytes"}) array.erase(key);
  return array;
}

std::vector<std::byte> bytes_in(const Variable& variable) {
  const VariableInfo& info = variable.info();
  std::vector<std::byte> bytes(info.count() * info.components * size_of(info.type));
  variable.read(std::vector<std::int64_t>(info.shape.size()), info.shape, bytes.data());
  return bytes;
}

/// They have one form. Steps that share a variable also share its description.
bool have_same_values(const Variable& first, const Variable& second) {
  if (!first.samples()) return first.info().texts == second.info().texts;
  return &first.samples()->info() == &second.samples()->info() ||
         bytes_in(first) == bytes_in(second);
}

/// The same for fields that have the same chunks. They are read, but not decoded.
std::uint64_t checksum_of_chunks(const detail::StoredSamples& stored) {
  const detail::PatchGrid patches = stored.array().patches(stored.info.centering);
  std::vector<std::int64_t> numbers;
  for (std::int64_t patch = 0; patch < patches.count(); ++patch) {
    if (!patches.box(patch).empty()) numbers.push_back(patch);
  }
  // A sum, since the order of the patches is that of the files.
  std::uint64_t sum = 0;
  stored.chunks->read_patches(stored.numbers[0], stored.field, numbers,
                              [&](std::int64_t number, const detail::EncodedPatch& patch) {
                                auto hash = static_cast<std::uint64_t>(number);
                                for (const detail::Bytes& chunk : patch.chunks)
                                  hash = detail::checksum(chunk, hash);
                                sum += hash;
                              });
  return sum;
}

/// A field without a dimension of time. It is stored in each step, so it may have changed.
class ConstantField {
 public:
  explicit ConstantField(std::shared_ptr<const detail::StoredSamples> stored)
      : stored_(std::move(stored)) {}

  [[nodiscard]] bool has_chunks_of(const ConstantField& other) const {
    return stored_ && other.stored_ && checksum() == other.checksum();
  }

 private:
  [[nodiscard]] std::uint64_t checksum() const {
    if (!checksum_) checksum_ = checksum_of_chunks(*stored_);
    return *checksum_;
  }

  std::shared_ptr<const detail::StoredSamples> stored_;
  mutable std::optional<std::uint64_t> checksum_;
};

/// The range of a single number gives it away, and so saves opening a file.
std::optional<double> only_number(const VariableInfo& variable) {
  if (!variable.shape.empty() || variable.components != 1 || variable.range[0].empty()) return {};
  const double value = variable.range[0].min;
  const bool is_exact = variable.tolerance[0] == 0 && value != 0 && std::abs(value) < 0x1p53;
  return is_exact ? std::optional(value) : std::nullopt;
}

class SurveyedStep {
 public:
  SurveyedStep(Step step, bool with_fields) : step_(std::move(step)) {
    const StepInfo& info = step_.info();
    for (const VariableInfo& variable : info.variables) {
      add(variable, form_of(plain(variable), false));
      if (const auto number = only_number(variable)) numbers_.push_back({variable.name, *number});
    }
    if (!with_fields) return;
    for (const GridInfo& grid : info.grids) add(grid, {kGridKind});
    for (const CurvilinearInfo& mesh : info.curvilinear) {
      for (const GridInfo& block : mesh.blocks) add(block, {kCurvilinearKind, mesh.name});
    }
  }

  /// "changed" names the arrays that do not go on as in the step before.
  [[nodiscard]] Json after(const std::optional<SurveyedStep>& before) const {
    const StepInfo& info = step_.info();
    Json changed = Json::array();
    for (const auto& [name, form] : forms_) {
      if (!before || !goes_on_from(*before, name)) changed.push_back(name);
    }
    const bool is_alike = before && changed.empty() && before->forms_.size() == forms_.size() &&
                          before->step_.info().meshes.size() == info.meshes.size();
    return {{"number", info.step},      {"token", step_.token()},
            {"time", plain(info.time)}, {"attributes", plain(info.attributes)},
            {"errors", errors_},        {"values", numbers_},
            {"changed", changed},       {"is_alike", is_alike}};
  }

 private:
  void add(const FieldInfo& array, Json form) {
    forms_[array.name].push_back(std::move(form));
    const std::vector<double> coarse = array.error_at(1);
    if (const double error = std::ranges::max(array.tolerance); error > 0)
      errors_.push_back({array.name, error, plain(std::ranges::max(coarse))});
  }

  void add(const GridInfo& grid, const std::vector<std::string>& mesh) {
    for (const FieldInfo& field : grid.fields) {
      if (mesh[0] == kCurvilinearKind && field.name == kPosition) continue;
      add(field, {mesh, grid.name, grid.geometry.points, grid.patch,
                  form_of(plain(field), is_constant(field))});
      if (!is_constant(field)) continue;
      constants_[field.name].emplace_back(
          mesh[0] == kGridKind ? step_.stored(kGridKind, grid.name, field.name)
                               : step_.stored(kCurvilinearKind, mesh[1], field.name, grid.name));
    }
  }

  [[nodiscard]] bool goes_on_from(const SurveyedStep& before, const std::string& name) const {
    const auto old = before.forms_.find(name);
    if (old == before.forms_.end() || old->second != forms_.at(name)) return false;
    if (constants_.contains(name) &&
        !std::ranges::equal(constants_.at(name), before.constants_.at(name),
                            &ConstantField::has_chunks_of)) {
      return false;
    }
    const std::vector<VariableInfo>& variables = step_.info().variables;
    const auto variable = std::ranges::find(variables, name, &VariableInfo::name);
    return variable == variables.end() || !is_constant(*variable) ||
           have_same_values(before.step_.variable(name), step_.variable(name));
  }

  Step step_;
  std::map<std::string, Json> forms_;
  std::map<std::string, std::vector<ConstantField>> constants_;
  Json errors_ = Json::array();
  Json numbers_ = Json::array();
};

/// Each step is kept until the next is open, so that what they share is read once.
Json survey_steps(Call& call) {
  Json steps = Json::array();
  std::optional<SurveyedStep> before;
  for (const std::int64_t number : call.get<std::vector<std::int64_t>>("numbers")) {
    detail::check_interruption();
    SurveyedStep step(call.self<Dataset>().step(number), call.get<bool>("with_fields"));
    steps.push_back(step.after(before));
    before = std::move(step);
  }
  return steps;
}

/// One box of a grid's field in many steps, which follow each other in the array.
Json read_box_in_steps(Call& call) {
  const auto steps = call.get<std::vector<std::tuple<std::int64_t, std::uint64_t>>>("steps");
  const auto name = call.get<std::string>("name");
  const auto grid = call.get<std::string>("grid");
  const Box box{call.get<Index3>("lo"), call.get<Index3>("hi")};
  const auto out = call.get<Array>("out");
  const int threads = call.get<int>("threads");
  detail::parallel_for(
      steps.size(), detail::threads_or_all(threads), [&](std::size_t row, int /*worker*/) {
        const auto [number, token] = steps[row];
        const Step step = call.self<Dataset>().step(number);
        if (step.token() != token) {
          detail::fail(ErrorKind::stale, "step ", number,
                       " has been replaced; open the dataset again");
        }
        const Field field = step.field(name, grid);
        const Type type = field.info().type;
        const std::int64_t count = box.volume() * field.info().components;
        auto* first = static_cast<std::byte*>(out.packed(type, count * std::ssize(steps)));
        const Region region{box, 0, first + row * count * size_of(type)};
        field.read({&region, 1});
      });
  return {};
}

}  // namespace

Calls surveying_calls() {
  return {{"survey_steps", survey_steps}, {"read_box_in_steps", read_box_in_steps}};
}

}  // namespace wavepatch::python
