#include "wavepatch/support/limits.hpp"
#include "writer/options/values.hpp"

namespace wavepatch {

using namespace detail;

namespace {

/// One value stands for all components.
NamedOption inherited_error_option() {
  NamedOption option{"inherited-error", "E", "Error that the samples already have",
                     NamedOption::Audience::libraries};
  option.of_field = true;
  option.set = [](std::string_view text, WriteOptions& /*write*/, FieldOptions& field) {
    FieldOptions one{.inherited_error = {0}};
    in_context([] { return "inherited-error"; }, [&] { parse_into(one.inherited_error[0], text); });
    check_options(one);
    field.inherited_error.assign(std::clamp(field.components, 0, kMostComponents),
                                 one.inherited_error[0]);
  };
  option.get = [](const WriteOptions& /*write*/, const FieldOptions& field) {
    return field.inherited_error.empty() ? "" : concat(field.inherited_error[0]);
  };
  return option;
}

}  // namespace

const std::vector<NamedOption>& NamedOption::all() {
  using enum Audience;
  static const std::vector<NamedOption> options{
      option_for(&FieldOptions::tolerance,
                 {"tolerance", "T", "Largest error of any sample; 0 is lossless", everyone,
                  /*is_error_bound=*/true}),
      option_for(&FieldOptions::relative_tolerance,
                 {"relative-tolerance", "R", "The same, as a fraction of the range of values",
                  everyone, /*is_error_bound=*/true}),
      option_for(&FieldOptions::pointwise_tolerance,
                 {"pointwise-tolerance", "P", "The same, as a fraction of each sample's magnitude",
                  everyone, /*is_error_bound=*/true}),
      option_for(&FieldOptions::codec, {.name = "codec",
                                        .placeholder = "",
                                        .help = "Compression method",
                                        .audience = everyone,
                                        .reaches_positions = true}),
      option_for(&FieldOptions::fill,
                 {"fill", "V", "Value that marks missing samples; kept exactly"}),
      option_for(&WriteOptions::patch,
                 {"patch", "N|X,Y,Z",
                  "Patch edge, or one per axis, in powers of two; 0 chooses by shape"}),
      option_for(
          &WriteOptions::files,
          {"files", "F", "Files for the grids, and for each particle set; 0 chooses by size"}),
      option_for(&WriteOptions::partition_factor,
                 {"partition-factor", "N|X,Y,Z",
                  "Ranks per particle file along each axis; without it, space is split by count"}),
      option_for(
          &WriteOptions::rank_grid,
          {"rank-grid", "X,Y,Z",
           "Ranks along each axis, for the partition factor; without it, as even as can be"}),
      option_for(&WriteOptions::order, {"order", "", "Order of patches in the files"}),
      option_for(&WriteOptions::layout, {"layout", "", "Order of chunks in a file"}),
      option_for(&WriteOptions::repeat, {"repeat", "",
                                         "When appending a step number again: replace that step, "
                                         "or set it and later ones aside"}),
      option_for(&WriteOptions::keep,
                 {"keep", "N", "Delete all but the last N steps of the dataset; 0 keeps all"}),
      option_for(&WriteOptions::sync, {"sync", "on|off", "Wait for the disk before committing"}),
      option_for(&WriteOptions::buffer_bytes,
                 {"buffer-bytes", "N", "Memory per rank for data in transit"}),
      option_for(&WriteOptions::threads, {.name = "threads",
                                          .placeholder = "N",
                                          .help = "Threads per rank; 0 is all its cores",
                                          .may_differ_between_ranks = true}),
      option_for(&WriteOptions::distribution,
                 {"distribution", "", "Who encodes shared patches", benchmarks}),
      option_for(&WriteOptions::aggregation,
                 {"aggregation", "", "What files have equally much of", benchmarks}),
      option_for(&FieldOptions::allow_gaps,
                 {"allow-gaps", "on|off", "Samples may be in no box", libraries}),
      inherited_error_option(),
  };
  return options;
}

const NamedOption& NamedOption::find(std::string_view name) {
  std::string hyphenated(name);
  std::ranges::replace(hyphenated, '_', '-');
  const auto found = std::ranges::find(all(), hyphenated, &NamedOption::name);
  if (found != all().end()) return *found;
  reject("there is no option ", quote(name), "; the options: ", list_names(all()));
}

void NamedOption::apply(std::string_view text, WriteOptions& options) const {
  if (of_field) reject(quote(name), " is an option of fields, not of writers");
  FieldOptions unused;
  set(text, options, unused);
}

void NamedOption::apply(std::string_view text, FieldOptions& options) const {
  if (!of_field) reject(quote(name), " is an option of writers, not of fields");
  WriteOptions unused;
  set(text, unused, options);
}

}  // namespace wavepatch
