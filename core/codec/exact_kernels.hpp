#pragma once

#include <cstdint>
#include <type_traits>

#include "core/codec/passes.hpp"
#include "core/codec/word_kernels.hpp"
#include "wavepatch/support/sample.hpp"

namespace wavepatch::detail {

enum class Predictor : std::uint8_t { previous, linear, cubic, none };

/// Integer prediction, modulo the word size, of the sample between b and c in a, b, c, d.
template <class Word, bool kFloat>
struct ExactModel {
  using Signed = std::make_signed_t<Word>;
  static constexpr int kSignBit = 8 * sizeof(Word) - 1;

  static Word shifted(Word value, int bits) { return static_cast<Signed>(value) >> bits; }
  /// Makes a float's bits rise with its value. It is its own inverse.
  static Word key(Word bits) {
    return kFloat ? bits ^ static_cast<Word>(shifted(bits, kSignBit)) >> 1 : bits;
  }

  template <Predictor kPredictor>
  static Word predict(const Word* b, std::int64_t stride) {
    const Word near = key(*b);
    if constexpr (kPredictor == Predictor::previous) return near;
    const Word c = key(b[stride]);
    const Word linear = near + shifted(c - near, 1);
    if constexpr (kPredictor == Predictor::linear) return linear;
    return linear + shifted(near - key(b[-stride]) + c - key(b[2 * stride]), 4);
  }

  template <Predictor kPredictor>
  static Word residual(Word sample, const Word* b, std::int64_t stride) {
    if constexpr (kPredictor == Predictor::none) return sample;
    return key(sample) - predict<kPredictor>(b, stride);
  }

  template <Predictor kPredictor>
  static Word sample(Word residual, const Word* b, std::int64_t stride) {
    if constexpr (kPredictor == Predictor::none) return residual;
    return key(predict<kPredictor>(b, stride) + residual);
  }
};

/// Calls `work` with the ExactModel and a zero word of `type`.
template <class Work>
auto with_exact_model(Type type, const Work& work) {
  if (type == Type::float32) return work(ExactModel<std::uint32_t, true>(), std::uint32_t{});
  if (type == Type::float64) return work(ExactModel<std::uint64_t, true>(), std::uint64_t{});
  return with_width(size_of(type),
                    [&](auto zero) { return work(ExactModel<decltype(zero), false>(), zero); });
}

/// Every array lies in a Buffer. Encoding reads `fine`; decoding writes it.
struct ExactPass {
  Pass pass;
  Type type;
  Predictor predictor;
  const void* coarse;
  void* fine;
  void* residuals;
};

void encode_pass(const ExactPass& job);
void decode_pass(const ExactPass& job);

}  // namespace wavepatch::detail
