#pragma once

#include <memory>
#include <string>
#include <vector>

#include "wavepatch/support/bytes.hpp"

namespace wavepatch::benchmarks {

using namespace detail;

struct Array {
  std::string name;
  Type type = Type::float32;
  Index3 size{};
  Bytes samples;
};

/// A compressor, which keeps what it encoded last.
class Contender {
 public:
  virtual ~Contender() = default;
  [[nodiscard]] virtual std::string name() const = 0;
  virtual void encode(const Array& array, double tolerance) = 0;
  virtual void decode(const Array& array, double tolerance, Bytes& out) = 0;
  virtual std::uint64_t stored_bytes(const Array& array, double tolerance) = 0;
  /// What the output is compared with.
  virtual const Array& as_encoded(const Array& array) { return array; }
};

using Contenders = std::vector<std::shared_ptr<Contender>>;

std::shared_ptr<Contender> patch_codec(Codec codec);
/// On the whole array. zfp cannot take NaN, so it gets the previous finite sample in its place.
std::shared_ptr<Contender> plain_zfp();
/// Level 1, on the whole array.
std::shared_ptr<Contender> shuffled_zstd();

}  // namespace wavepatch::benchmarks
