#include "core/codec/exact_residuals.hpp"

#include "core/codec/word_kernels.hpp"

namespace wavepatch::detail {
namespace {

/// A 64-bit word is high * 2^32 + low.
std::size_t lists_for(std::size_t width) {
  return width == 8 ? 2 : 1;
}

/// Coding writes up to a block past the end of a list.
std::size_t list_stride(std::size_t count) {
  return (count / 64 + 1) * 64;
}

std::int32_t* lists_in(Scratch& scratch, std::byte* words, std::size_t count, std::size_t width) {
  if (width == 4) return reinterpret_cast<std::int32_t*>(words);
  return scratch.high_residuals.reserve<std::int32_t>(lists_for(width) * list_stride(count));
}

}  // namespace

Packing choose_packing(const std::byte* words, std::size_t count, std::size_t width,
                       Scratch& scratch) {
  constexpr std::size_t kStretch = 512;
  const std::size_t stretches = std::clamp<std::size_t>(count / kStretch / 16, 1, 7);
  const std::size_t length = std::min(count, kStretch);
  const std::size_t tried = stretches * length;
  const auto size_with = [&](Packing packing) {
    std::byte* copy = scratch.stages[0].reserve(tried * width);
    for (std::size_t i = 0; i < stretches; ++i) {
      const std::size_t first = (count - length) * (2 * i + 1) / (2 * stretches) / 64 * 64;
      std::memcpy(copy + i * length * width, words + first * width, length * width);
    }
    Bytes out;
    put_words(out, packing, copy, tried, width, scratch);
    return out.size();
  };
  const std::size_t coded = size_with(Packing::coded);
  const bool shrinks = coded < tried * width;
  return shrinks && coded - coded / 20 <= size_with(Packing::planes) ? Packing::coded
                                                                     : Packing::planes;
}

void put_words(Bytes& out, Packing packing, std::byte* words, std::size_t count, std::size_t width,
               Scratch& scratch) {
  if (packing == Packing::coded) {
    std::int32_t* lists = lists_in(scratch, words, count, width);
    if (width != 4) words_to_lists(words, lists, lists + list_stride(count), count, width);
    for (std::size_t i = 0; i < lists_for(width); ++i) {
      put_residuals(out, lists + i * list_stride(count), count, scratch.coded);
    }
    return;
  }
  std::byte* planes = scratch.coded.reserve(count * width);
  zigzag_words(words, count, width);
  split_planes(words, planes, static_cast<std::int64_t>(count), width);
  for (std::size_t b = 0; b < width; ++b) scratch.packer.put(out, {planes + b * count, count});
}

WordReader::WordReader(ByteReader& in, Packing packing, std::size_t count, std::size_t width,
                       Scratch& scratch)
    : count_(count), width_(width), scratch_(scratch) {
  if (packing == Packing::planes) {
    std::byte* planes = scratch.coded.reserve(count * width);
    for (std::size_t b = 0; b < width; ++b) scratch.packer.get(in, {planes + b * count, count});
    return;
  }
  if (width == 8) {
    get_residuals(in, scratch.high_residuals.reserve<std::int32_t>(count), count, scratch.coded);
  }
  list_.emplace(in, count, scratch.coded);
}

std::byte* WordReader::take(std::size_t count) {
  // The words, and after them room for a list.
  const std::size_t word_bytes = list_stride(count) * width_;
  std::byte* words = scratch_.residuals.reserve(word_bytes + count * sizeof(std::int32_t));
  if (!list_) {
    join_planes(scratch_.coded.data() + done_, static_cast<std::int64_t>(count_), words,
                static_cast<std::int64_t>(count), width_);
    unzigzag_words(words, count, width_);
  } else if (width_ == 4) {
    list_->take(reinterpret_cast<std::int32_t*>(words), count);
  } else {
    auto* list = reinterpret_cast<std::int32_t*>(words + word_bytes);
    list_->take(list, count);
    lists_to_words(width_ == 8 ? scratch_.high_residuals.data<std::int32_t>() + done_ : list, list,
                   words, count, width_);
  }
  done_ += count;
  return words;
}

}  // namespace wavepatch::detail
