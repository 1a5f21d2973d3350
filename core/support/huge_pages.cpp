#include "wavepatch/support/huge_pages.hpp"

#include <memory>

#ifdef __linux__
#include <sys/mman.h>
#endif

namespace wavepatch::detail {

void prefer_huge_pages([[maybe_unused]] void* memory, [[maybe_unused]] std::size_t bytes) {
#ifdef MADV_HUGEPAGE
  constexpr std::size_t kPage = 2 << 20;
  if (std::align(kPage, kPage, memory, bytes) != nullptr) {
    madvise(memory, bytes - bytes % kPage, MADV_HUGEPAGE);
  }
#endif
}

}  // namespace wavepatch::detail
