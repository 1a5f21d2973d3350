#pragma once

#include "wavepatch/support/file.hpp"
#include "writer/step/step_work.hpp"

namespace wavepatch::detail {

/// What every rank remembers of the step that it wrote last, so that more can be added to it.
struct WrittenStep {
  StepMetadata metadata;
  fs::path directory;
};

/// The step's fields with their patches as they are stored, without decoding them. The rank that
/// wrote a file reads it, and becomes the owner of its patches. It does not communicate.
std::vector<FieldWork> read_stored_fields(const WrittenStep& step, int rank, int ranks);

}  // namespace wavepatch::detail
