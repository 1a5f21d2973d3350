#pragma once

#include <bit>
#include <vector>

#include "wavepatch/convert/numbers.hpp"
#include "wavepatch/convert/option.hpp"
#include "wavepatch/idx_writer.hpp"

namespace wavepatch::convert {

/// The sizes of blocks and files. They write to `idx`, which has to outlive them.
inline std::vector<Option> block_options(IdxOptions& idx) {
  return {{"--samples-per-block", "N", "A power of two (default: 32768)",
           [&idx](const std::string& text) {
             idx.samples_per_block = parse_at_least<std::int64_t>(text, 2);
             if (!std::has_single_bit(static_cast<std::uint64_t>(idx.samples_per_block))) {
               detail::reject(text, " is not a power of two");
             }
           }},
          {"--blocks-per-file", "N", "Blocks of each field in a file (default: 128)",
           [&idx](const std::string& text) {
             idx.blocks_per_file = parse_at_least<std::int64_t>(text, 1);
           }}};
}

inline std::vector<Option> idx_options(IdxOptions& idx) {
  std::vector<Option> options = block_options(idx);
  options.push_back(
      {"--compression", "raw|zip", "Of each block (default: raw)", [&idx](const std::string& text) {
         if (text != "raw" && text != "zip") {
           detail::reject(detail::quote(text), " is not one of raw|zip");
         }
         idx.compression = text == "zip" ? IdxCompression::zip : IdxCompression::raw;
       }});
  return options;
}

}  // namespace wavepatch::convert
