// The portable plugin's Save Data: wavepatch_paraview/server/writer.py.
#include "wavepatch/adapt/saving.hpp"

#include "bindings/python/library/calls.hpp"
#include "bindings/python/library/paraview/partner.hpp"
#include "wavepatch/adapt/vtk_data.hpp"
#include "wavepatch/steps.hpp"
#include "wavepatch/support/exit_status.hpp"
#include "wavepatch/support/path.hpp"

namespace wavepatch::python {
namespace {

using adapt::VtkArray;
using adapt::VtkData;
using Members = std::map<std::string, Json>;

std::vector<VtkArray> vtk_arrays(const Json& list) {
  std::vector<VtkArray> arrays;
  for (const Members& sent : as<std::vector<Members>>(list)) {
    VtkArray& array = arrays.emplace_back();
    read(sent.at("name"), array.name);
    read(sent.at("class"), array.class_name);
    read(sent.at("items"), array.items);
    if (sent.contains("global_ids")) read(sent.at("global_ids"), array.is_global_ids);
    const auto numbers = as<std::optional<Array>>(sent.at("numbers"));
    if (!numbers) continue;
    array.type = parse_enum<Type>(numbers->type);
    array.tuples = numbers->shape.at(0);
    array.components = static_cast<int>(numbers->shape.at(1));
    array.numbers = numbers->data;
  }
  return arrays;
}

VtkData vtk_data(const Json& json) {
  const auto sent = as<Members>(json);
  VtkData data{static_cast<VtkData::Kind>(as<int>(sent.at("kind")))};
  const auto take = [&](const char* name, auto& value) {
    if (sent.contains(name)) read(sent.at(name), value);
  };
  take("class", data.class_name);
  take("index", data.index);
  take("name", data.name);
  take("refinement", data.refinement);
  take("points", data.points);
  take("cells", data.cells);
  take("extent", data.extent);
  take("origin", data.origin);
  take("spacing", data.spacing);
  take("direction", data.direction);
  data.structure = vtk_arrays(sent.at("structure"));
  std::ranges::transform(as<std::array<Json, 3>>(sent.at("arrays")), data.arrays.begin(),
                         vtk_arrays);
  for (const Json& child : sent.at("children")) data.children.push_back(vtk_data(child));
  return data;
}

/// Python keeps the arrays of a step until it is asked for the next.
class PipelineSteps final : public convert::StepSource, public Partner {
 public:
  PipelineSteps(const detail::Ranks& ranks, adapt::StepRequest request, const Call& call)
      : ranks_(ranks),
        request_(std::move(request)),
        count_(call.get<std::size_t>("count")),
        first_(call.get<std::int64_t>("first_step")) {}

  [[nodiscard]] std::size_t count() const override { return count_; }

  [[nodiscard]] convert::OpenStep open(std::size_t index) override {
    const auto [time, sent] = ask<std::pair<std::optional<double>, Json>>("input_of_step", index);
    request_.time = time;
    if (first_ >= 0) request_.step = first_ + static_cast<std::int64_t>(index);
    return
        [this, data = vtk_data(sent)](std::optional<std::int64_t> last_written, const auto& write) {
          adapt::StepBuilder builder;
          const auto collect = [&](adapt::Input& input) { add_vtk_data(data, input); };
          write(build_step(ranks_, builder, collect, request_, last_written));
          warnings.insert(builder.warnings().begin(), builder.warnings().end());
        };
  }

  std::set<std::string> warnings;

 private:
  const detail::Ranks& ranks_;
  adapt::StepRequest request_;
  std::size_t count_;
  std::int64_t first_;
};

/// An option is a text, or a list of numbers. Returns the warnings.
Json save(Call& call) {
  adapt::SaveProperties properties{call.get<bool>("append"), call.get<bool>("overwrite"),
                                   call.get<bool>("allow_gaps"),
                                   call.get<std::vector<std::string>>("fields")};
  const auto text_of = [](const Json& value) {
    if (value.is_string()) return as<std::string>(value);
    std::string text;
    for (const double number : as<std::vector<double>>(value)) {
      text.append(text.empty() ? "" : ",").append(adapt::option_text(number));
    }
    return text;
  };
  for (const auto& [name, value] : call.get<Members>("options"))
    properties.options[name] = text_of(value);
  using FieldOption = std::tuple<std::string, std::string, Json>;
  for (const auto& [field, name, value] : call.get<std::vector<FieldOption>>("field_options")) {
    properties.field_options[field][name] = text_of(value);
  }
  const adapt::StepRequest request = properties.request();
  Json warnings;
  detail::Ranks::with(nullptr, [&](const detail::Ranks& ranks) {
    Writer writer(ranks.communicator(), detail::to_path(call.get<ByteString>("path").bytes),
                  request.settings.write);
    convert::DatasetSink sink(writer);
    PipelineSteps source(ranks, request, call);
    source.during(call, [&] { convert::copy_steps(source, sink); });
    warnings = source.warnings;
  });
  return warnings;
}

Json with_option_properties(Call& call) {
  return adapt::with_option_properties(call.get<std::string>("xml"));
}

Json set_exit_failure(Call& call) {
  if (call.get<bool>("fails")) detail::fail_at_exit();
  detail::exit_will_fail() = call.get<bool>("fails");
  return {};
}

}  // namespace

Calls saving_calls() {
  return {{"save", save},
          {"with_option_properties", with_option_properties},
          {"set_exit_failure", set_exit_failure}};
}

}  // namespace wavepatch::python
