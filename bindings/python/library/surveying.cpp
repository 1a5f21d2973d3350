// Goes through many steps for xarray, so that Python needs to look only at those that differ.
#include <cmath>

#include "bindings/python/library/calls.hpp"
#include "core/format/stored_samples.hpp"
#include "wavepatch/reader.hpp"
#include "wavepatch/support/interruption.hpp"
#include "wavepatch/support/parallel.hpp"
#include "wavepatch/support/sample.hpp"

namespace wavepatch::python {
namespace {

bool is_constant(const FieldInfo& field) {
  return field.labels.step_dimension.empty();
}

/// NaN is like itself.
bool are_alike(const Attributes::value_type& first, const Attributes::value_type& second) {
  const auto is_nan = [](const Attribute& value) {
    return std::holds_alternative<double>(value) && std::isnan(std::get<double>(value));
  };
  return first.first == second.first &&
         (first.second == second.second || (is_nan(first.second) && is_nan(second.second)));
}

/// What arrays must have alike to be stacked.
struct Form {
  /// In a step that is kept open.
  const FieldInfo* array;
  /// The kind and the names of its mesh. A variable has none.
  std::vector<std::string> mesh;
  /// Its shape, or the points and the patch of its grid.
  std::vector<std::int64_t> sizes;

  friend bool operator==(const Form& first, const Form& second) {
    const auto outline = [](const Form& form) {
      const FieldInfo& one = *form.array;
      return std::tie(form.mesh, form.sizes, one.type, one.components, one.centering, one.codec,
                      one.meaning, one.labels);
    };
    const auto fill = [](const FieldInfo& one) {
      return one.fill ? std::optional(detail::to_sample(*one.fill, one.type)) : std::nullopt;
    };
    return outline(first) == outline(second) && fill(*first.array) == fill(*second.array) &&
           std::ranges::equal(first.array->attributes, second.array->attributes, are_alike);
  }
};

/// A dataset with some of its steps, whose metadata then need not be read again.
struct OpenSteps {
  static constexpr std::size_t kMost = 1024;

  Dataset dataset;
  std::map<std::int64_t, Step> kept{};

  [[nodiscard]] Step step(std::int64_t number) const {
    const auto found = kept.find(number);
    return found != kept.end() ? found->second : dataset.step(number);
  }
};

Json open_steps(Call& call) {
  call.make<OpenSteps>(OpenSteps{call.self<Dataset>()});
  return {};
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
    // Another size shows without any reading that they differ.
    return stored_ && other.stored_ &&
           stored_->info.stored_bytes == other.stored_->info.stored_bytes &&
           checksum() == other.checksum();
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
      add({&variable, {}, variable.shape});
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
  void add(Form form) {
    const FieldInfo& array = *form.array;
    forms_[array.name].push_back(std::move(form));
    const std::vector<double> coarse = array.error_at(1);
    if (const double error = std::ranges::max(array.tolerance); error > 0)
      errors_.push_back({array.name, error, plain(std::ranges::max(coarse))});
  }

  void add(const GridInfo& grid, const std::vector<std::string>& mesh) {
    for (const FieldInfo& field : grid.fields) {
      if (mesh[0] == kCurvilinearKind && field.name == kPosition) continue;
      Form form{&field, mesh, {grid.geometry.points.begin(), grid.geometry.points.end()}};
      form.mesh.push_back(grid.name);
      form.sizes.insert(form.sizes.end(), grid.patch.begin(), grid.patch.end());
      add(std::move(form));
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
  std::map<std::string, std::vector<Form>> forms_;
  std::map<std::string, std::vector<ConstantField>> constants_;
  Json errors_ = Json::array();
  Json numbers_ = Json::array();
};

/// Each step is kept until the next is open, so that what they share is read once.
Json survey_steps(Call& call) {
  Json steps = Json::array();
  auto& open = call.self<OpenSteps>();
  std::optional<SurveyedStep> before;
  for (const std::int64_t number : call.get<std::vector<std::int64_t>>("numbers")) {
    detail::check_interruption();
    const Step stored = open.step(number);
    if (open.kept.size() < OpenSteps::kMost) open.kept.emplace(number, stored);
    SurveyedStep step(stored, call.get<bool>("with_fields"));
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
        const Step step = call.self<OpenSteps>().step(number);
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
  return {{"open_steps", open_steps},
          {"survey_steps", survey_steps},
          {"read_box_in_steps", read_box_in_steps}};
}

}  // namespace wavepatch::python
