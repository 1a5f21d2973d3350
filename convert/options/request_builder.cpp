#include "wavepatch/convert/request_builder.hpp"

#include "convert/formats.hpp"
#include "convert/options/row_options.hpp"
#include "convert/options/values.hpp"
#include "wavepatch/support/names.hpp"
#include "wavepatch/support/parallel.hpp"

namespace wavepatch::convert {

using namespace detail;

namespace {

std::string help_with_default(const NamedOption& option) {
  const std::string value = option.get({}, {});
  const bool is_worth_saying = !value.empty() && value != "0" && !option.may_differ_between_ranks;
  return is_worth_saying ? concat(option.help, " (default: ", value, ')') : option.help;
}

}  // namespace

RequestBuilder::RequestBuilder(bool is_extraction) {
  request_.is_extraction = is_extraction;
  request_.write.threads = threads_within_limits();
  is_extraction ? add_for_extract() : add_for_convert();
}

std::string RequestBuilder::input_help() const {
  if (request_.is_extraction) return "The dataset: a path, or an http:// or https:// URL";
  return concat("A ", list_extensions(true),
                ", a folder of particles' .npy files, or an AMReX plotfile. Several make a series");
}

std::string RequestBuilder::output_help() const {
  return concat("A new ", list_extensions(false), ", or with --particles a folder");
}

void RequestBuilder::set(const std::string& name, const std::string& text) {
  const auto entry =
      std::ranges::find(entries_, name, [](const Entry& one) { return one.option.name; });
  if (entry == entries_.end()) throw UsageError("there is no option ", quote(name));
  if (!seen_.insert(name).second && !entry->is_repeatable)
    throw UsageError(name, " is given twice");
  for (const Entry& one : entries_) {
    if (!seen_.contains(one.option.name) || !seen_.contains(one.excludes)) continue;
    throw UsageError(one.option.name, " excludes ", one.excludes);
  }
  try {
    entry->option.set(text);
  } catch (const Error& error) {
    throw UsageError(name, ": ", error.what());
  }
}

Request RequestBuilder::request(std::string input, std::string output) const {
  for (const std::string& first : request_.given) {
    for (const std::string& second : request_.given) {
      if (first <= second || !WriteSettings::overrides(first, second)) continue;
      throw UsageError("give --", first, " or --", second, ", not both");
    }
  }
  Request request = request_;
  request.input = std::move(input);
  request.output = std::move(output);
  return request;
}

RequestBuilder::Entry& RequestBuilder::add(Option option) {
  return entries_.emplace_back(Entry{std::move(option), group_});
}

template <class T, class Target>
RequestBuilder::Entry& RequestBuilder::add_number(const char* name, const char* value,
                                                  const char* help, Target& target, T lowest) {
  return add({name, value, help, [&target, lowest](const std::string& text) {
                target = parse_at_least(text, lowest);
              }});
}

void RequestBuilder::add_names(const char* grid, const char* field, const char* particles,
                               const char* step) {
  add({"--grid", "NAME", grid, [this](const std::string& name) { request_.grid = name; }});
  add({"--particles", "NAME", particles,
       [this](const std::string& name) { request_.particles = name; }});
  add({"--field", "NAME", field,
       [this](const std::string& name) { request_.fields.push_back(name); }})
      .is_repeatable = true;
  add_number<std::int64_t>("--step", "N", step, request_.step, 0).excludes = "--steps";
  add({"--steps", "FIRST:LAST[:STRIDE]", "Step numbers, ends included; \":\" is all",
       [this](const std::string& text) { request_.steps = parse_steps(text); }});
}

void RequestBuilder::add_refinement() {
  add_number("--refinement", "R",
             "Of an AMR mesh: the finest to take, and that of a uniform OUT (default: the finest)",
             request_.refinement, 0);
}

void RequestBuilder::add_output(const char* group) {
  const auto add_switch = [this](const char* name, const char* help, auto& target,
                                 auto value) -> Entry& {
    Entry& entry =
        add({name, "", help, [&target, value](const std::string& /*text*/) { target = value; }});
    entry.is_repeatable = true;
    return entry;
  };
  group_ = "Options";
  add_switch("--append", "Add to the dataset OUT", request_.write.mode, Mode::append).excludes =
      "--overwrite";
  add_switch("--overwrite", "Replace OUT if it exists", request_.write.mode, Mode::overwrite);
  add_switch("--json", "Print statistics as JSON", request_.json, true);
  add_switch("--progress", "Show progress outside a terminal, as under mpiexec", request_.progress,
             true);

  for (const NamedOption& named : NamedOption::all()) {
    if (named.audience == NamedOption::Audience::libraries) continue;
    group_ = named.name == "threads" ? "Options" : group;
    add({"--" + named.name, named.placeholder, help_with_default(named),
         [this, &named](const std::string& text) {
           try {
             request_.set(named.name, text);
           } catch (const Error& error) {
             throw UsageError("--", error.what());
           }
           request_.given.push_back(named.name);
         }});
  }
  group_ = group;
  for (const Option& one : field_tolerance_options(request_)) {
    add({one.name, one.value, one.help,
         [this, one](const std::string& text) {
           one.set(text);
           request_.given.push_back(one.name.substr(2));
         }})
        .is_repeatable = true;
  }
  for (const FileFormat& format : all_formats()) {
    group_ = concat("Where OUT is ", format.name);
    for (const Option& one : format.own_options) {
      const auto is_same = [&](const Entry& entry) { return entry.option.name == one.name; };
      if (const auto shared = std::ranges::find_if(entries_, is_same); shared != entries_.end()) {
        shared->group = "Where OUT is a " + extensions_where([&](const FileFormat& other) {
                          return std::ranges::count(other.own_options, one.name, &Option::name) > 0;
                        });
        continue;
      }
      add({one.name, one.value, one.help, [this, &one](const std::string& text) {
             one.set(text);
             request_.format_options[one.name] = text;
           }});
    }
  }
}

void RequestBuilder::add_for_convert() {
  add_names("Name of the grid or mesh",
            "Name of the field (default: from the file's name), or which arrays of several to take",
            "Name of the particle set, or the only part of a dataset to take",
            "Step number (default: 0, or the next when appending; all of a dataset or a series)");
  add({"--as-given", "",
       "Take several INs in this order, whatever their names say, and count their steps",
       [this](const std::string& /*text*/) { request_.as_given = true; }});
  add_refinement();
  add_number("--time", "T", "Time of the step (default: its number)", request_.time, -HUGE_VAL);
  add_output("Compression and storage");
  group_ = "Array files (NAME_XxYxZ_TYPE.raw and .npy need none of these)";
  add({"--dims", "X,Y,Z", "Samples per axis, x fastest",
       [this](const std::string& text) { request_.dims = parse_sizes(text); }});
  add({"--type", "TYPE", "float32, float64, or int8, uint8 ... uint64",
       [this](const std::string& text) { request_.type = parse_enum<Type>(text); }});
  add_number("--components", "N", "Values per sample, side by side", request_.components, 1);
  add({"--endian", "big|little", "Byte order of a raw file (default: little)",
       [this](const std::string& text) { request_.endian = parse_endian(text); }});
  add_number<std::int64_t>("--offset", "BYTES",
                           "Bytes before a raw file's samples; 4 for a Fortran record",
                           request_.offset, 0);
  add({"--origin", "X,Y,Z", "Place of the first sample (default: 0)",
       [this](const std::string& text) { request_.origin = parse_point(text); }});
  add({"--spacing", "X,Y,Z", "Distance between samples (default: 1)",
       [this](const std::string& text) { request_.spacing = parse_point(text); }});
}

void RequestBuilder::add_for_extract() {
  add_names("Which grid, mesh or block (default: the one with the field)",
            "Which field or variable (default: all that OUT can hold, or the only one)",
            "Take only this particle set; OUT may then be a folder of .npy files",
            "Step number (default: the last, or all for a series such as a .pvd)");
  add({"--box", "X0:X1,Y0:Y1,Z0:Z1",
       "Indices of level 0, or of the refinement; ends excluded (default: everything)",
       [this](const std::string& text) { request_.box = parse_ranges<std::int64_t>(text); }})
      .excludes = "--bounds";
  add({"--bounds", "X0:X1,Y0:Y1,Z0:Z1", "World coordinates, ends included",
       [this](const std::string& text) { request_.bounds = parse_ranges<double>(text); }});
  add_number("--level", "K", "Every 2^K-th sample (default: 0, full resolution)", request_.level,
             0);
  add_refinement();
  group_ = "Which particles";
  for (const Option& one : sample_options(request_))
    add(one).excludes = one.name == "--fraction" ? "--count" : "";
  add(where_option(request_)).is_repeatable = true;
  add_output("Where OUT is a dataset");
}

}  // namespace wavepatch::convert
