// The limits on other programs' files and on settings, and the paths that such files give.
#include <sys/stat.h>

#include "catalyst/recording/sources.hpp"
#include "convert/arrays/npy.hpp"
#include "convert/volumes/volume.hpp"
#include "idx/reader.hpp"
#include "tests/fuzz/memory_cap.hpp"
#include "wavepatch/idx_writer.hpp"

namespace wavepatch::testing {
namespace {

using enum ErrorKind;

class ImportLimits : public InScratch {
 protected:
  /// A later key replaces an earlier one.
  void read_idx(const std::string& keys) {
    save(file_,
         "(version)\n6\n(box)\n0 15 0 15\n(fields)\nf uint8\n(bits)\nV01010101\n"
         "(blocksperfile)\n1\n(filename_template)\n./%04x.bin\n" +
             keys);
    idx::Reader(file_).check(0, 0);
  }

  void read_npy(const std::string& shape) {
    const std::string header = "{'descr': '<f4', 'fortran_order': False, 'shape': (" + shape + ")}";
    Bytes length;
    put<std::uint32_t>(length, header.size());
    save(file_, concat("\x93NUMPY\2", '\0', text_of(length), header));
    convert::read_npy_header(File(file_, File::Access::read), std::nullopt);
  }

  fs::path nrrd_data_file(const std::string& lines) {
    save(file_, "NRRD0004\ntype: uchar\ndimension: 1\nsizes: 1\nencoding: raw\n" + lines + '\n');
    return convert::read_nrrd_header(file_).data_file;
  }

  void read_settings(const std::string& text) {
    save(file_, text);
    in_situ::Settings given;
    given.set({"config"}, file_);
    Ranks::with(nullptr, [&](const Ranks& ranks) {
      in_situ::gather_settings(ranks, [&] { return given; });
    });
  }

  const fs::path file_ = scratch_ / "input";
};

TEST_F(ImportLimits, NoIdxTemplateLeadsOutOfItsFolder) {
  for (const char* keys :
       {"(filename_template)\n../%04x.bin", "(filename_template)\n./a/../../b",
        "(filename_template)\n/tmp/%04x.bin", "(filename_template)\n./link/../%04x.bin",
        "(filename_template)\n$(CurrentFileDirectory)./%04x.bin", "(time)\n0 0 ../%d/",
        "(time)\n0 0 /%d/", "(time)\n* * ../%d/",
        "(filename_template)\n./.%04x.bin\n(time)\n0 0 ./%d/"}) {
    EXPECT_TRUE(refuses(invalid_argument, "outside the folder", [&] { read_idx(keys); })) << keys;
  }
  EXPECT_TRUE(refuses(not_found, "..a", [&] { read_idx("(filename_template)\n./..a/%04x.bin"); }));
}

TEST_F(ImportLimits, IdxHeaders) {
  const auto expect_limit = [&](const char* text, const std::string& keys) {
    EXPECT_TRUE(refuses(unsupported, text, [&] { read_idx(keys); })) << text;
  };
  expect_limit("4096 bytes", "(filename_template)\n" + repeated("%01x", 100000));
  expect_limit("1048576 steps", "(time)\n0 1048576 t%d/");
  expect_limit("1048576 steps", "(time)\nt%d/" + repeated(" (0,50000,1)", 100000));
  expect_limit("65536 components", "(fields)\n" + repeated("f 4096*uint8 +", 100000));
  expect_limit("the limit is 62", "(bits)\nV" + repeated("01", 32));
  expect_limit("2^56 bytes", "(bits)\nV" + repeated("01", 30) + "\n(box)\n0 1e9 0 1e9");
  expect_limit("1 GiB", "(bits)\nV" + repeated("01", 16) + "\n(bitsperblock)\n31");
  expect_limit("limit of 32", "(wavepatch)\n" + repeated("[", 100000));

  const std::vector<std::uint8_t> samples(4096);
  OutputStep step;
  OutputGrid& grid = step.add_grid({});
  for (int i = 0; i < 17; ++i) {
    grid.add_field<std::uint8_t>(concat('f', i), {.components = 4096})
        .add_box({{}, {1, 1, 1}}, samples.data());
  }
  EXPECT_TRUE(fails_with(unsupported, "65536 components",
                         [&] { IdxWriter(scratch_ / "a.idx").write(step); }));
}

TEST_F(ImportLimits, ATinyIdxFileCannotClaimHugeOrEndlessBlocks) {
  const auto save_block = [&](const idx::BlockEntry& entry) {
    Bytes bytes(400);
    idx::store_entry(entry, &bytes[idx::kEntryBytes]);
    save(scratch_ / "0000.bin", text_of(bytes));
  };
  const std::string huge = "(bits)\nV" + repeated("01", 15) + "\n(bitsperblock)\n30";
  save_block({80, 1 << 30, 0});
  EXPECT_TRUE(refuses(damaged, "cut short", [&] { read_idx(huge); }));
  save_block({80, 100, idx::kZipCodec});
  EXPECT_TRUE(refuses(damaged, "too small", [&] { read_idx(huge); }));
  save_block({80, 2, 0});
  EXPECT_TRUE(refuses(invalid_argument, "names one file",
                      [&] { read_idx("(bitsperblock)\n1\n(filename_template)\n0000.bin"); }));
}

TEST_F(ImportLimits, NpyHeaders) {
  EXPECT_TRUE(refuses(invalid_argument, "negative", [&] { read_npy("2, 2, 2, -4294967295"); }));
  EXPECT_TRUE(refuses(invalid_argument, "no samples", [&] { read_npy("2, 2, 2, 0"); }));
  EXPECT_TRUE(refuses(invalid_argument, "64 axes", [&] { read_npy(repeated("1,", 65)); }));
  EXPECT_TRUE(refuses(invalid_argument, "1048576", [&] { read_npy(repeated(" ", 1 << 20)); }));
}

TEST_F(ImportLimits, VolumeHeaders) {
  save(scratch_ / "a.raw", "1");
  for (const std::string& name : {std::string("a.raw"), (scratch_ / "a.raw").string()}) {
    EXPECT_EQ(nrrd_data_file("data file: " + name), scratch_ / "a.raw");
  }
  for (const std::string& name : {std::string("../a.raw"), scratch_.string() + "-other/a.raw"}) {
    EXPECT_TRUE(
        refuses(invalid_argument, "outside", [&] { nrrd_data_file("data file: " + name); }));
    save(file_, "NDims = 1\nDimSize = 1\nElementType = MET_CHAR\nElementDataFile = " + name);
    EXPECT_TRUE(refuses(invalid_argument, "outside", [&] { convert::read_meta_header(file_); }));
  }
  ASSERT_EQ(mkfifo((scratch_ / "pipe").c_str(), 0600), 0);
  EXPECT_TRUE(
      refuses(invalid_argument, "not a regular file", [&] { nrrd_data_file("data file: pipe"); }));
  EXPECT_TRUE(
      refuses(invalid_argument, "1048576", [&] { nrrd_data_file(repeated("# a\n", 1 << 18)); }));
}

TEST_F(ImportLimits, ATinyVolumeCannotClaimHugeData) {
  for (const char* encoding : {"raw", "gzip", "ascii"}) {
    save(file_, concat("NRRD0004\ntype: uchar\ndimension: 3\nsizes: 100000 100000 100000\n",
                       "encoding: ", encoding, "\n\n1 2 3"));
    EXPECT_TRUE(refuses(invalid_argument, "1000000000000000", [&] {
      convert::check_volume_fits(convert::read_nrrd_header(file_));
    })) << encoding;
  }
}

TEST_F(ImportLimits, Settings) {
  const auto members = [](int count, const char* value) {
    std::string text;
    for (int i = 0; i < count; ++i) text += concat(i > 0 ? ",\"" : "{\"", i, "\":", value);
    return text + '}';
  };
  const auto expect_limit = [&](const char* text, const std::string& json) {
    EXPECT_TRUE(refuses(invalid_argument, text, [&] { read_settings(json); })) << text;
  };
  const std::string long_key = concat("{\"", std::string(4096, 'k'), "\":");
  expect_limit("16384 values", members(20000, "1"));
  expect_limit("limit of 4096", members(4097, "1"));
  expect_limit("limit of 256", R"({"channel":)" + members(257, R"({"every":1})") + '}');
  expect_limit("the limit is 4096",
               concat("{\"", std::string(500000, 'k'), "\":", members(4000, "1"), '}'));
  expect_limit("the limit is 8448",
               repeated(long_key, 15) + members(4000, "1") + repeated("}", 15));
  expect_limit("more than 16 deep", repeated("[", 100000));
  EXPECT_TRUE(refuses(damaged, "1048576", [&] { read_settings(repeated(" ", (1 << 20) + 1)); }));
}

}  // namespace
}  // namespace wavepatch::testing
