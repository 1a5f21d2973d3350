#pragma once

#include <new>

#include "reader/step/stored_part.hpp"
#include "wavepatch/support/limits.hpp"

namespace wavepatch::detail {

/// Finding patches takes memory for each one that the metadata claims. Each also has a byte or more
/// in an index, so a large number is checked against the sizes of the files.
inline void check_patch_count(const StoredPart& stored, int array) {
  constexpr std::uint64_t kUnquestioned = 1 << 20;
  const std::uint64_t patches = stored.part().arrays[array].patches().count();
  if (patches <= kUnquestioned) return;
  Storage& storage = stored.context().storage;
  std::uint64_t bytes = 0;
  for (int file = 0; file < std::ssize(stored.part().files) && bytes < patches; ++file) {
    try {
      bytes += storage.size_of(stored.file(file).name());
    } catch (const Error& error) {
      if (error.kind() != ErrorKind::damaged) throw;
    }
  }
  if (bytes >= patches) return;
  fail(ErrorKind::damaged, quote(storage.locate(stored.directory())), " is damaged: ", patches,
       " patches cannot be in data files of ", bytes, " bytes");
}

/// Runs `work`, and reports a lack of memory as an Error.
template <class Work>
auto within_memory(const StoredField& field, const Work& work) {
  try {
    return work();
  } catch (const std::bad_alloc&) {
    fail(ErrorKind::out_of_memory, "there is not enough memory to read ",
         describe_field(field.grid().name, field.info().name), ", which has ",
         field.patches().count(), " patches of ", field.grid().patch);
  }
}

}  // namespace wavepatch::detail
