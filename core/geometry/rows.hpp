#pragma once

#include <cstddef>
#include <cstdint>

#include "wavepatch/support/strided_view.hpp"

namespace wavepatch::detail {

/// Copies `rows` by `planes` rows of `bytes`, starting at the views' first samples.
void copy_rows(const ConstView& from, const View& to, std::int64_t bytes, std::int64_t rows,
               std::int64_t planes);

}  // namespace wavepatch::detail
