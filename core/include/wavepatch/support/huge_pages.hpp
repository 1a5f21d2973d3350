#pragma once

#include <cstddef>

namespace wavepatch::detail {

/// For large memory that has not been touched yet. Where the system has huge pages on request, they
/// spare most of the page faults, and of the TLB misses of random access.
void prefer_huge_pages(void* memory, std::size_t bytes);

}  // namespace wavepatch::detail
