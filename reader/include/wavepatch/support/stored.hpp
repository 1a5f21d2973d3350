#pragma once

#include <memory>

namespace wavepatch::detail {

struct StoredSamples;

/// What Step::stored() gave, for a copy whose patches follow the writer's option and not the
/// original. Null stays null.
std::shared_ptr<const StoredSamples> in_writers_patches(
    const std::shared_ptr<const StoredSamples>& stored);

}  // namespace wavepatch::detail
