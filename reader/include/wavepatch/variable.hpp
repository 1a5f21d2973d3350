#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "wavepatch/field.hpp"

namespace wavepatch {

/// A variable of one step. It is cheap to copy, keeps what it needs of its dataset alive, and may
/// be used from several threads at once. The values of a text variable are in its info().
class Variable {
 public:
  [[nodiscard]] const VariableInfo& info() const& { return *info_; }
  [[nodiscard]] VariableInfo info() const&& { return info(); }

  /// `count` values from `start` on, along each of its axes. They are packed, and of its type.
  void read(const std::vector<std::int64_t>& start, const std::vector<std::int64_t>& count,
            void* out) const;

  /// All values, with the last axis fastest.
  template <class T>
  [[nodiscard]] std::vector<T> read() const {
    check_type(type_of<typename PartsOf<T>::Part>(), PartsOf<T>::count == 2);
    std::vector<T> values(info_->count() * info_->components / PartsOf<T>::count);
    read(std::vector<std::int64_t>(info_->shape.size()), info_->shape, values.data());
    return values;
  }

  /// Its numbers on a grid of `folded(shape)` points. Nothing if it has none.
  [[nodiscard]] const std::optional<Field>& samples() const { return samples_; }

 private:
  friend class Step;
  Variable(std::shared_ptr<const VariableInfo> info, std::optional<Field> samples)
      : info_(std::move(info)), samples_(std::move(samples)) {}

  void check_type(Type type, bool is_complex) const;

  std::shared_ptr<const VariableInfo> info_;
  std::optional<Field> samples_;
};

}  // namespace wavepatch
