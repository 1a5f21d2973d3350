#pragma once

#include "core/format/step_metadata.hpp"

// What the functions of a kind of mesh take. The core needs none of their headers.
namespace wavepatch {

struct OutputStep;
struct WriteOptions;
class Step;

namespace view {
struct Content;
}

namespace detail {
struct MeshDeclaration;
struct MeshPlans;
class MeshView;
class Ranks;
}  // namespace detail

}  // namespace wavepatch
