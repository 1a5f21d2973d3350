#pragma once

#include "meshes/unstructured/chunk_cells.hpp"
#include "meshes/unstructured/description.hpp"
#include "meshes/unstructured/integer_codec.hpp"

// The cells of a chunk, in their own order. Each point of a cell takes a byte that says where it
// was seen before.
namespace wavepatch::detail {

void encode_cells(const ChunkCells& cells, IntegerCodec& integers, Bytes& out);

/// What it returns is consistent: every cell has a possible size, and every point exists.
/// A few bytes can stand for millions of cells, so it refuses more than `most` before it allocates.
ChunkCells decode_cells(ByteSpan bytes, IntegerCodec& integers,
                        const ChunkSize& most = {UINT32_MAX, UINT32_MAX, UINT32_MAX});

}  // namespace wavepatch::detail
