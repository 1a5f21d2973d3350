#pragma once

#include "core/codec/excerpt.hpp"

namespace wavepatch::detail {

class InterpExcerpt : public Excerpt {
 public:
  /// Without residuals.
  InterpExcerpt(const PatchShape& source, const Box& window) : Excerpt(source, window) {}
  // `in` is past the method, in the base stream of a whole patch or in a stored excerpt.
  InterpExcerpt(const PatchShape& source, ByteReader in, std::span<const ByteSpan> streams,
                Scratch& scratch);
  InterpExcerpt(const PatchShape& source, const Box& window, ByteReader& in, Scratch& scratch);
  /// Null unless the constant is finite.
  static std::unique_ptr<Excerpt> of_constant(const PatchShape& source, ByteReader in);

  [[nodiscard]] std::unique_ptr<Excerpt> narrowed(const Box& window) const override;
  void decode(const View& out, const Index3& first, Scratch& scratch) const override;

 private:
  void put_contents(Bytes& out, Scratch& scratch) const override;
  void get_header(ByteReader& in);
  /// Appends `count` to each list.
  void get_lists(ByteReader& in, std::size_t count, Scratch& scratch);
  template <class T>
  void decode_as(const View& out, const Index3& first, Scratch& scratch) const;

  MethodHeader header_;
  double root_ = 0;
  /// One list, or two if they are split. Each goes by pass, and then with x fastest.
  std::vector<std::vector<std::int32_t>> residuals_;
};

}  // namespace wavepatch::detail
