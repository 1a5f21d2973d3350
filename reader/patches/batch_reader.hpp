#pragma once

#include <functional>

#include "reader/step/stored_part.hpp"

namespace wavepatch::detail {

/// Gets each level that a patch's request wants, while it is still in the processor's cache.
using LevelVisitor = std::function<void(const PatchRequest&, const DecodedLevel&)>;

/// Where each component of a request's finest level goes, if it is only to be copied to one place.
/// A level that is decoded straight to there is not visited.
using Placer = std::function<std::vector<Destination>(const PatchRequest&, int level)>;

/// Reads and decodes what the batch needs and `cache`, which may be null, does not have.
void read_batch(const StoredField& field, const Batch& batch, PatchCache* cache,
                const LevelVisitor& visit);
/// The same for many, on several threads.
void read_batches(const StoredField& field, std::span<const Batch> batches, PatchCache* cache,
                  const LevelVisitor& visit, const Placer& place = {});

}  // namespace wavepatch::detail
