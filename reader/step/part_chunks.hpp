#pragma once

#include "core/format/stored_samples.hpp"
#include "reader/step/stored_part.hpp"

namespace wavepatch::detail {

std::shared_ptr<const PartChunks> chunks_of_part(std::shared_ptr<const StoredPart> part);

}  // namespace wavepatch::detail
