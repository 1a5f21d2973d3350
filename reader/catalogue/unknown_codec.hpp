#pragma once

#include "core/format/limits.hpp"
#include "core/util/names.hpp"
#include "reader/catalogue/storage.hpp"

namespace wavepatch::detail {

/// Stands for the codec of a field that a later version wrote. The rest of its step is readable.
constexpr auto kUnknownCodec = static_cast<Codec>(Names<Codec>::all.size());

inline void check_codec(const Storage& storage, const std::string& file, const FieldInfo& field) {
  if (field.codec != kUnknownCodec) return;
  fail(ErrorKind::unsupported, quote(storage.locate(file)), " cannot be read: the codec of ",
       describe_field({}, field.name), " needs a newer wavepatch");
}

}  // namespace wavepatch::detail
