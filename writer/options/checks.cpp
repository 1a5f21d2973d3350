#include "writer/options/checks.hpp"

#include <algorithm>
#include <cmath>

#include "wavepatch/support/limits.hpp"
#include "wavepatch/support/patch_size.hpp"

namespace wavepatch::detail {
namespace {

constexpr std::int64_t kSmallestBuffer = 4096;
constexpr int kMostThreads = 1024;

void check_bound(double value, std::string_view name) {
  if (!std::isfinite(value) || value < 0) {
    reject("the ", name, " must be a finite number that is 0 or more, not ", value);
  }
}

void check_pointwise(const FieldOptions& options) {
  if (options.pointwise_tolerance >= 1) {
    reject("a pointwise tolerance is a fraction below 1, such as 0.01 for 1%, not ",
           options.pointwise_tolerance);
  }
  if (options.tolerance > 0 || options.relative_tolerance > 0) {
    reject("give a ", options.tolerance > 0 ? "" : "relative ",
           "tolerance or a pointwise tolerance, not both");
  }
  if (options.codec == Codec::zfp) reject("the codec zfp cannot keep a pointwise tolerance");
}

}  // namespace

void check_options(const WriteOptions& options) {
  if (!is_valid(options.mode) || !is_valid(options.repeat) || !is_valid(options.order) ||
      !is_valid(options.layout) || !is_valid(options.distribution) ||
      !is_valid(options.aggregation)) {
    reject("an option is not one of its enumeration's values");
  }
  check_patch_option(options.patch);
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
  if (options.keep < 0) {
    reject("a dataset can keep 1 or more steps (0 keeps all), not ", options.keep);
  }
  if (options.buffer_bytes < kSmallestBuffer) {
    reject("the buffer needs at least ", kSmallestBuffer, " bytes, not ", options.buffer_bytes);
  }
}

void check_options(const FieldOptions& options) {
  check_bound(options.tolerance, "tolerance");
  check_bound(options.relative_tolerance, "relative tolerance");
  check_bound(options.pointwise_tolerance, "pointwise tolerance");
  if (options.tolerance > 0 && options.relative_tolerance > 0) {
    reject("give a tolerance or a relative tolerance, not both");
  }
  if (options.pointwise_tolerance > 0) check_pointwise(options);
  for (const double error : options.inherited_error) check_bound(error, "inherited error");
  check_bound(options.inherited_pointwise_error, "inherited pointwise error");
  if (!options.inherited_error.empty() &&
      std::ssize(options.inherited_error) != options.components) {
    reject("there are ", options.inherited_error.size(), " inherited errors for ",
           options.components, " components");
  }
}

}  // namespace wavepatch::detail
