// Addresses, blocks and names, against the PIDX paper and against what OpenVisus does.
#include "idx/format/block_file.hpp"
#include "idx/write/block_plan.hpp"
#include "tests/support/samples.hpp"

namespace wavepatch::testing {
namespace {

using namespace idx;

Header header_with(const std::string& keys) {
  return parse_header(
      "(version)\n6\n(box)\n0 15 0 15 0 15\n(fields)\nf float64\n(bits)\nV012012012012\n"
      "(bitsperblock)\n8\n(blocksperfile)\n2\n(filename_template)\n./v/%04x.bin\n" +
      keys);
}

std::int64_t address_of(const HzOrder& order, const Index3& point) {
  std::int64_t address = -1;
  order.for_each_span(0, std::int64_t{1} << order.bits(),
                      {point, {point[0] + 1, point[1] + 1, point[2] + 1}},
                      [&](const Span& span) { address = span.address; });
  return address;
}

TEST(HzOrder, KnownAddresses) {
  const HzOrder square("V0101");
  EXPECT_EQ(sample<int>(square.padded(), [&](const Index3& at) { return address_of(square, at); }),
            (std::vector{0, 4, 1, 6, 8, 9, 12, 13, 2, 5, 3, 7, 10, 11, 14, 15}));
  const HzOrder cube("V012012012");
  EXPECT_EQ(address_of(cube, {0, 0, 4}), 4);
  EXPECT_EQ(address_of(cube, {1, 0, 0}), 64);
  EXPECT_EQ(address_of(cube, {3, 5, 6}), 187);
  EXPECT_EQ(address_of(cube, {7, 7, 7}), 511);
}

TEST(IdxBlocks, TableOneOfThePaper) {
  struct Row {
    std::int64_t first_address, last_address;
    /// Each block with its file.
    std::string blocks;
  };
  // The paper has level 3 start at 5, which leaves address 4 without a level.
  const std::vector<Row> table{{0, 0, "0(0)"},
                               {1, 1, "0(0)"},
                               {2, 3, "0(0)"},
                               {4, 7, "0(0)"},
                               {8, 15, "0(0)"},
                               {16, 31, "0(0)"},
                               {32, 63, "0(0)"},
                               {64, 127, "0(0)"},
                               {128, 255, "0(0)"},
                               {256, 511, "1(0)"},
                               {512, 1023, "2(1) 3(1)"},
                               {1024, 2047, "4(2) 5(2) 6(3) 7(3)"},
                               {2048, 4095, "8(4) 9(4) 10(5) 11(5) 12(6) 13(6) 14(7) 15(7)"}};
  const Header header = header_with("");
  ASSERT_EQ(HzOrder::covering({16, 16, 16}, 3).mask(), header.order.mask());
  const BlockPlan plan(header, 1 << 20);
  std::vector<Span> levels;
  header.order.for_each_span(0, 4096, header.box,
                             [&](const Span& span) { levels.push_back(span); });
  ASSERT_EQ(levels.size(), table.size());
  for (int level = 0; level < std::ssize(table); ++level) {
    const std::int64_t first = levels[level].address;
    const std::int64_t last = first + levels[level].count() - 1;
    EXPECT_EQ(first, table[level].first_address);
    EXPECT_EQ(last, table[level].last_address);
    EXPECT_EQ(level_of(last), level);
    std::string blocks;
    for (const Portion& portion : plan.portions) {
      for (std::int64_t block = portion.first_block; block < portion.end_block; ++block) {
        if (block < first >> header.block_bits || block > last >> header.block_bits) continue;
        blocks += concat(blocks.empty() ? "" : " ", block, '(', portion.file, ')');
      }
    }
    EXPECT_EQ(blocks, table[level].blocks);
  }
}

TEST(IdxBlocks, TheBitmapHasJustTheBlocksWithSamples) {
  const Header header = header_with("(box)\n0 21 0 35 0 21\n(bits)\nV1012012012012012\n");
  std::set<std::int64_t> populated;
  for_each_index(header.box, [&](const Index3& at) {
    populated.insert(address_of(header.order, at) >> header.block_bits);
  });
  const BlockBitmap bitmap(header);
  EXPECT_LT(std::ssize(populated), bitmap.size());
  for (std::int64_t block = 0; block < bitmap.size(); ++block) {
    EXPECT_EQ(bitmap.has(block), populated.contains(block)) << block;
  }
}

TEST(IdxBlocks, FileNames) {
  EXPECT_EQ(block_file_name(header_with(""), 0, 257), "v/0100.bin");
  EXPECT_EQ(
      block_file_name(header_with("(filename_template)\n./v/%02x/%04x.bin\n(time)\n0 9 time%04d/"),
                      7, 0x12300),
      "v/time0007/01/2300.bin");
  EXPECT_EQ(block_file_name(header_with("(filename_template)\n./v/%01x.bin"), 0, 0x120),
            "v/1/2/0.bin");
  EXPECT_EQ(block_file_name(header_with("(interleave block)\n4"), 0, 13), "v/0009.bin");
}

TEST(IdxBlocks, AnOffsetPast4GiBHasItsLowWordFirst) {
  Bytes stored(kEntryBytes);
  store_entry({0x0102030405, 0x0607, kZipCodec}, stored.data());
  EXPECT_EQ(text_of(stored).substr(8, 16),
            std::string_view("\2\3\4\5\0\0\0\1\0\0\6\7\0\0\0\3", 16));
  EXPECT_EQ(load_entry(stored.data()).offset, 0x0102030405U);
}

}  // namespace
}  // namespace wavepatch::testing
