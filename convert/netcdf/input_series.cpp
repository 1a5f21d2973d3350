#include "convert/netcdf/input_series.hpp"

#include <nlohmann/json.hpp>

#include "convert/netcdf/tiles.hpp"
#include "convert/pipeline/appending.hpp"

namespace wavepatch::convert::netcdf {
namespace {

using namespace detail;

struct SurveyedFile {
  std::size_t place = 0;
  std::int64_t count = 0;
  /// In the units of the first input. Empty if nothing says when its steps are.
  Interval times{};
  /// Of its arrays that count dates.
  std::map<std::string, Coding> dates{};
};

std::string describe_shape(const InputArray& array) {
  std::vector<std::string> axes;
  axes.reserve(array.info.shape.size() + 1);
  for (std::size_t axis = 0; axis < array.info.shape.size(); ++axis)
    axes.push_back(concat(array.info.labels.dimensions[axis], '=', array.info.shape[axis]));
  if (array.time_axis >= 0)
    axes.insert(axes.begin() + array.time_axis, array.info.labels.step_dimension);
  std::string text;
  for (const std::string& axis : axes) text += concat(text.empty() ? "" : ", ", axis);
  return quote(concat('(', text, ')'));
}

/// Of the variables of the last step, if the request appends to a dataset that has one.
std::optional<std::vector<Coding>> codings_appended_to(const Request& request) {
  const std::optional<Dataset> dataset = appended_to(request);
  if (!dataset) return std::nullopt;
  const Step step = dataset->last_step();
  std::vector<const FieldInfo*> all;
  for (const VariableInfo& variable : step.info().variables) all.push_back(&variable);
  std::vector<Coding> codings;
  codings.reserve(all.size());
  for (const FieldInfo* variable : all) codings.push_back(Coding::of(*variable, all));
  return codings;
}

class Survey {
 public:
  explicit Survey(const Request& request)
      : request_(request), paths_(request.inputs()), first_(paths_[0], request) {
    add(first_);
    for (std::size_t place = 1; place < paths_.size(); ++place) {
      const InputFile file(paths_[place], request);
      in_context(
          [&] { return concat(quote(paths_[0]), " and ", quote(paths_[place]), " are no series"); },
          [&] { compare_with_first(file); });
      add(file);
    }
    order_by_time();
  }

  InputSeries result() {
    InputSeries series{{}, {0}, {.varying = varying_}};
    for (const SurveyedFile& file : files_) {
      series.order.push_back(file.place);
      series.starts.push_back(series.starts.back() + file.count);
    }
    const std::optional<std::vector<Coding>> earlier = codings_appended_to(request_);
    series.rules.step_dimension = first_.arrays().time_dimension();
    if (earlier) check_has_steps(*earlier, series.rules.step_dimension);
    if (series.rules.step_dimension.empty() && (earlier || files_.size() > 1))
      stack_files(series.rules);
    for (const auto& entry : files_[0].dates) {
      const std::optional<PlainCoding> common = common_dates(entry.first, earlier);
      if (common) series.rules.codings[entry.first] = *common;
    }
    return series;
  }

 private:
  void add(const InputFile& file) {
    SurveyedFile& added =
        files_.emplace_back(SurveyedFile{files_.size(), file.arrays().time_count()});
    for (const InputArray* array : file.arrays().taken()) {
      Coding coding = file.coding(*array);
      if (array->info.meaning == Meaning::number && counts_dates(coding.units))
        added.dates.emplace(array->info.name, std::move(coding));
    }
    if (file.clock() == nullptr) return;
    const Coding own = file.coding(*file.clock());
    const TimeShift shift =
        TimeShift::between(own.units, first_.coding(*first_.clock()).units, own.calendar);
    for (const double time : file.times()) {
      const auto shifted = static_cast<double>(shift.applied(time));
      added.times.include({shifted, shifted});
    }
  }

  static std::uint64_t checksum_in(const InputFile& file, const InputArray& array) {
    return checksum_of(file.info(array, 0),
                       [&](const Slab& slab, void* out) { file.read(array, 0, slab, out); });
  }

  void compare_with_first(const InputFile& file) {
    const auto require_in = [](const InputFile& other, const InputArray* array) {
      if (const InputArray* found = other.arrays().find(array->info.name)) return found;
      reject("only one has ", quote(array->info.name), "; choose what all have with --field");
    };
    for (const InputArray* array : file.arrays().taken()) require_in(first_, array);
    for (const InputArray* array : first_.arrays().taken()) {
      const InputArray& other = *require_in(file, array);
      in_context([&] { return quote(array->info.name); },
                 [&] { compare_array(*array, file, other); });
    }
    const auto clock_name = [](const InputFile& of) {
      return of.clock() != nullptr ? of.clock()->info.name : "";
    };
    if (clock_name(file) != clock_name(first_)) reject("one of them lacks some of its times");
  }

  void compare_array(const InputArray& first, const InputFile& file, const InputArray& other) {
    const VariableInfo& info = first.info;
    if (describe_shape(first) != describe_shape(other))
      reject("its dimensions are ", describe_shape(first), " and ", describe_shape(other));
    first_.coding(first).check_joinable(file.coding(other));
    if (first.time_axis >= 0 || varying_.contains(info.name)) return;
    // Without a dimension of time, all but the coordinates make steps anyway.
    if (first_.arrays().time_dimension().empty() && !info.labels.is_coordinate) return;
    if (!checksums_.contains(info.name)) checksums_[info.name] = checksum_in(first_, first);
    const Coding coding = first_.coding(first);
    const Coding other_coding = file.coding(other);
    const bool mean_the_same =
        coding.is_like(other_coding) ||
        (coding.units == other_coding.units && !Packing::of(info) && !Packing::of(other.info));
    if (mean_the_same && checksums_[info.name] == checksum_in(file, other)) return;
    const bool is_in_space = info.labels.is_coordinate && !info.shape.empty() &&
                             info.meaning != Meaning::character && !counts_dates(coding.units);
    if (is_in_space || info.labels.dimensions == std::vector{info.name})
      reject("it is a coordinate, and its values differ");
    varying_.insert(info.name);
  }

  void order_by_time() {
    if (first_.clock() == nullptr) return;
    std::ranges::stable_sort(files_, {}, [](const SurveyedFile& file) { return file.times.min; });
    for (std::size_t i = 1; i < files_.size(); ++i) {
      if (files_[i].times.min > files_[i - 1].times.max) continue;
      reject("the times of ", quote(paths_[files_[i - 1].place]), " and ",
             quote(paths_[files_[i].place]),
             " overlap; leave one out, or convert one at a time with --steps and --append");
    }
  }

  void check_has_steps(const std::vector<Coding>& earlier, const std::string& dimension) const {
    for (const Coding& coding : earlier) {
      if (std::ranges::count(coding.field.labels.dimensions, dimension) == 0) continue;
      reject(quote(request_.output), " has all of ", quote(dimension),
             " within one step, so no times can be appended; convert all the files at once");
    }
  }

  /// Files without a dimension of time are a step each.
  void stack_files(SeriesRules& rules) const {
    const InputArray* clock = first_.clock();
    const bool names_time = clock != nullptr && clock->info.meaning == Meaning::number;
    rules.step_dimension = names_time ? clock->info.name : "time";
    for (const InputArray* array : first_.arrays().taken()) {
      if (array == clock || !array->info.labels.is_coordinate)
        rules.varying.insert(array->info.name);
    }
  }

  /// Nothing if the array counts in the same units everywhere.
  [[nodiscard]] std::optional<PlainCoding> common_dates(
      const std::string& name, const std::optional<std::vector<Coding>>& earlier) const {
    std::vector<Coding> all;
    for (const Coding& coding : earlier.value_or(std::vector<Coding>())) {
      if (coding.field.name == name) all.push_back(coding);
    }
    const std::string fixed_units = all.empty() ? "" : all[0].units;
    for (const SurveyedFile& file : files_) all.push_back(file.dates.at(name));
    in_context(
        [&] { return concat("cannot append ", quote(name), " to ", quote(request_.output)); },
        [&] { all[0].check_joinable(all.back()); });
    if (std::ranges::count(all, all[0].units, &Coding::units) == std::ssize(all))
      return std::nullopt;
    return PlainCoding::common_to(all, false, fixed_units);
  }

  const Request& request_;
  std::vector<std::string> paths_;
  InputFile first_;
  std::vector<SurveyedFile> files_;
  /// Of the first file's arrays without a dimension of time.
  std::map<std::string, std::uint64_t> checksums_;
  std::set<std::string> varying_;
};

}  // namespace

InputSeries InputSeries::survey(const Ranks& ranks, const Request& request) {
  using Codings = std::map<std::string, std::pair<int, std::string>>;
  std::string text;
  ranks.first_does([&] {
    const InputSeries found = Survey(request).result();
    Codings codings;
    for (const auto& [name, plain] : found.rules.codings)
      codings[name] = {static_cast<int>(plain.type), plain.units};
    text = nlohmann::json::array({found.order, found.starts, found.rules.varying,
                                  found.rules.step_dimension, codings})
               .dump();
  });
  ranks.broadcast(text);
  const nlohmann::json json = nlohmann::json::parse(text);
  InputSeries series;
  json[0].get_to(series.order);
  json[1].get_to(series.starts);
  json[2].get_to(series.rules.varying);
  json[3].get_to(series.rules.step_dimension);
  for (const auto& [name, plain] : json[4].get<Codings>())
    series.rules.codings[name] = {static_cast<Type>(plain.first), plain.second};
  return series;
}

}  // namespace wavepatch::convert::netcdf
