#pragma once

#include "wavepatch/convert/request.hpp"
#include "wavepatch/reader.hpp"
#include "wavepatch/steps.hpp"

// All that `convert` reads, for the commands that only look at it. They run in one process.
namespace wavepatch::convert {

struct OpenInput {
  StepSource* source = nullptr;
  /// Null unless it is a wavepatch dataset.
  const Dataset* dataset = nullptr;
  /// Empty for a file whose one step has no number.
  std::vector<std::int64_t> numbers{};
  Attributes attributes{};
  /// Its format has no name and no time for its one array.
  bool is_one_array = false;
  /// Its format need not say where samples are, and the request does not.
  bool may_lack_geometry = false;
};

bool names_dataset(const std::string& path);

/// Opens each group of paths as one input, with all its steps. The request's fields go to those
/// that are no datasets, and its description of an array to those that take one. A signal ends the
/// work cleanly.
void with_inputs(const std::vector<std::vector<std::string>>& groups, const Request& request,
                 const std::function<void(const std::vector<OpenInput>&)>& use);

/// A function of the module that draws pictures. Throws if this build does not have that.
void* plotting_function(const char* symbol);

}  // namespace wavepatch::convert
