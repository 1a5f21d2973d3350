#pragma once

#include "core/codec/entropy/residuals.hpp"

// Residuals are listed apart by how large they are likely to be, so that each list is evenly rough.
namespace wavepatch::detail {

inline void put_residual_lists(Bytes& out, std::span<const std::vector<std::int32_t>> lists,
                               Buffer& scratch) {
  Buffer padded;
  for (const std::vector<std::int32_t>& list : lists) {
    put_varint(out, list.size());
    if (list.empty()) continue;
    std::ranges::copy(list, padded.reserve<std::int32_t>(list.size()));
    put_residuals(out, padded.data<std::int32_t>(), list.size(), scratch);
  }
}

template <int kLists>
class StoredResiduals {
 public:
  StoredResiduals(ByteReader& in, std::size_t total, Buffer& scratch) {
    auto* next = residuals_.reserve<std::int32_t>(total);
    const std::int32_t* const end = next + total;
    for (std::span<const std::int32_t>& list : lists_) {
      const std::uint64_t count = in.varint();
      expect(count <= static_cast<std::uint64_t>(end - next), "there are too many residuals");
      if (count > 0) get_residuals(in, next, count, scratch);
      list = {std::exchange(next, next + count), count};
    }
  }

  std::int64_t next_of(int list) {
    expect(!lists_[list].empty(), "there are too few residuals");
    return std::exchange(lists_[list], lists_[list].subspan(1))[0];
  }

 private:
  Buffer residuals_;
  std::array<std::span<const std::int32_t>, kLists> lists_;
};

}  // namespace wavepatch::detail
