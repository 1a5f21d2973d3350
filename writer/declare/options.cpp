#include "writer/declare/options.hpp"

#include <algorithm>
#include <cmath>

#include "core/format/limits.hpp"

namespace wavepatch::detail {
namespace {

constexpr std::int64_t kSmallestBuffer = 4096;
constexpr int kMostThreads = 1024;

void check_bound(double value, std::string_view name) {
  if (!std::isfinite(value) || value < 0) {
    reject("the ", name, " must be a finite number that is 0 or more, not ", value);
  }
}

template <class T>
void parse_into(T& value, std::string_view text) {
  if constexpr (std::is_enum_v<T>) {
    value = parse_enum<T>(text);
  } else if constexpr (std::is_same_v<T, bool>) {
    value = text == "on" || text == "true" || text == "1";
    if (!value && text != "off" && text != "false" && text != "0") {
      reject(quote(text), " is neither on nor off");
    }
  } else {
    const std::optional<T> number = parse_number<T>(text);
    if (!number) reject(quote(text), " is not a ", std::is_integral_v<T> ? "whole " : "", "number");
    value = *number;
  }
}

void parse_into(Index3& patch, std::string_view text) {
  const std::vector<std::int64_t> edges = parse_sizes(text);
  for (std::size_t axis = 0; axis < 3; ++axis)
    patch[axis] = edges[std::min(axis, edges.size() - 1)];
}

void parse_into(std::optional<Index3>& size, std::string_view text) {
  parse_into(size.emplace(), text);
}

void parse_into(std::optional<Number>& fill, std::string_view text) {
  if (const auto whole = parse_number<std::int64_t>(text)) {
    fill = *whole;
  } else if (const auto large = parse_number<std::uint64_t>(text)) {
    fill = *large;
  } else {
    parse_into(fill.emplace().emplace<double>(), text);
  }
}

template <class T, class Options>
NamedOption option(const char* name, T Options::*member, const char* help, std::string value = {}) {
  if constexpr (std::is_enum_v<T>) value = choices<T>();
  const auto set = [=](std::string_view text, WriteOptions& write, FieldOptions& field) {
    auto& target = std::get<Options&>(std::tie(write, field));
    in_context([=] { return name; },
               [&] {
                 Options changed = target;
                 parse_into(changed.*member, text);
                 check_options(changed);
                 target = std::move(changed);
               });
  };
  return {name, std::move(value), help, std::is_same_v<Options, FieldOptions>, set};
}

/// One for all components.
void set_inherited_error(std::string_view text, WriteOptions& /*write*/, FieldOptions& field) {
  double error = 0;
  in_context([] { return "inherited-error"; }, [&] { parse_into(error, text); });
  check_bound(error, "inherited error");
  field.inherited_error.assign(std::clamp(field.components, 0, kMostComponents), error);
}

const NamedOption& find_option(std::string_view name) {
  static const std::vector<NamedOption> options = [] {
    std::vector<NamedOption> all = named_options();
    all.push_back(option("allow-gaps", &FieldOptions::allow_gaps, ""));
    all.push_back({"inherited-error", "", "", true, set_inherited_error});
    return all;
  }();
  std::string hyphenated(name);
  std::ranges::replace(hyphenated, '_', '-');
  const auto found = std::ranges::find(options, hyphenated, &NamedOption::name);
  if (found != options.end()) return *found;
  reject("there is no option ", quote(name), "; the options: ", list_names(options));
}

}  // namespace

std::vector<std::int64_t> parse_sizes(std::string_view text) {
  std::vector<std::int64_t> sizes;
  for (std::size_t start = 0; start <= text.size();) {
    const std::size_t end = std::min(text.find_first_of(",x", start), text.size());
    const auto size = parse_number<std::int64_t>(trimmed(text.substr(start, end - start)));
    if (!size || sizes.size() == 3) reject(quote(text), " is not a size such as 64,64,32");
    sizes.push_back(*size);
    start = end + 1;
  }
  return sizes;
}

void check_options(const WriteOptions& options) {
  if (!is_valid(options.mode) || !is_valid(options.repeat) || !is_valid(options.order) ||
      !is_valid(options.layout) || !is_valid(options.distribution) ||
      !is_valid(options.aggregation)) {
    reject("an option is not one of its enumeration's values");
  }
  check_patch(options.patch);
  check_attributes(options.attributes);
  if (options.files < 0 || options.files > kMostFiles) {
    reject("a step has 1 to ", kMostFiles, " files (0 chooses), not ", options.files);
  }
  for (const auto& size : {options.partition_factor, options.rank_grid}) {
    if (size && (std::ranges::min(*size) < 1 || std::ranges::max(*size) > kMostFiles)) {
      reject("a partition factor or rank grid has 1 to ", kMostFiles, " per axis, not ", *size);
    }
  }
  if (options.threads < 0 || options.threads > kMostThreads) {
    reject("there can be 1 to ", kMostThreads, " threads (0 chooses), not ", options.threads);
  }
  if (options.buffer_bytes < kSmallestBuffer) {
    reject("the buffer needs at least ", kSmallestBuffer, " bytes, not ", options.buffer_bytes);
  }
}

void check_options(const FieldOptions& options) {
  check_bound(options.tolerance, "tolerance");
  check_bound(options.relative_tolerance, "relative tolerance");
  if (options.tolerance > 0 && options.relative_tolerance > 0) {
    reject("give a tolerance or a relative tolerance, not both");
  }
  for (const double error : options.inherited_error) check_bound(error, "inherited error");
  if (!options.inherited_error.empty() &&
      std::ssize(options.inherited_error) != options.components) {
    reject("there are ", options.inherited_error.size(), " inherited errors for ",
           options.components, " components");
  }
}

const std::vector<NamedOption>& named_options() {
  static const std::vector<NamedOption> options{
      option("tolerance", &FieldOptions::tolerance,
             "Largest error of any sample (default: lossless)", "T"),
      option("relative-tolerance", &FieldOptions::relative_tolerance,
             "The same, as a fraction of the range of values", "R"),
      option("fill", &FieldOptions::fill, "Value that marks missing samples; kept exactly", "V"),
      option("codec", &FieldOptions::codec, "Compression method (default: interp)"),
      option("patch", &WriteOptions::patch, "Patch edge, a power of two (default: 64)", "N|X,Y,Z"),
      option("files", &WriteOptions::files,
             "Files for the grids, and for each particle set (default: by size)", "F"),
      option("partition-factor", &WriteOptions::partition_factor,
             "Ranks per particle file along each axis (default: split by count)", "N|X,Y,Z"),
      option("rank-grid", &WriteOptions::rank_grid,
             "Ranks along each axis, for the partition factor (default: even)", "X,Y,Z"),
      option("order", &WriteOptions::order, "Order of patches in the files (default: hilbert)"),
      option("layout", &WriteOptions::layout, "Order of chunks in a file (default: level)"),
      option("repeat", &WriteOptions::repeat,
             "When appending a step number again: replace that step, or set it and later ones "
             "aside (default: refuse)"),
      option("sync", &WriteOptions::sync, "Wait for the disk before committing (default: on)",
             "on|off"),
      option("buffer-bytes", &WriteOptions::buffer_bytes,
             "Memory per rank for data in transit (default: 33554432)", "N"),
      option("threads", &WriteOptions::threads, "Threads per rank; 0 is all its cores", "N"),
      option("distribution", &WriteOptions::distribution,
             "Who encodes shared patches (default: balanced)"),
      option("aggregation", &WriteOptions::aggregation,
             "What files have equally much of (default: bytes)"),
  };
  return options;
}

bool is_field_option(std::string_view name) {
  return find_option(name).of_field;
}

void set_option(WriteOptions& options, std::string_view name, std::string_view value) {
  if (is_field_option(name)) reject(quote(name), " is an option of fields, not of writers");
  FieldOptions unused;
  find_option(name).set(value, options, unused);
}

void set_option(FieldOptions& options, std::string_view name, std::string_view value) {
  if (!is_field_option(name)) reject(quote(name), " is an option of writers, not of fields");
  WriteOptions unused;
  find_option(name).set(value, unused, options);
}

}  // namespace wavepatch::detail
