// One file of a small AMReX plotfile is replaced, and all of it is read.
#include "convert/plotfile/multifab.hpp"
#include "convert/plotfile/plot_header.hpp"
#include "convert/plotfile/plot_particles.hpp"
#include "tests/fuzz/targets.hpp"

namespace wavepatch::fuzz {
namespace {

constexpr std::string_view kReals = "((8, (32 8 23 0 1 9 0 127)),(4, (4 3 2 1)))";

void read_plotfile(const fs::path& folder) {
  const convert::PlotHeader header = convert::read_plot_header(folder);
  convert::OpenFiles files;
  for (const fs::path& path : header.multifabs) {
    const fs::path name = path.lexically_normal().lexically_relative(folder);
    require(name.empty() || *name.begin() != "..", "a level lies outside");
    const convert::MultiFab boxes(path, header.geometry.dimensions);
    boxes.check_files();
    for (std::size_t box = 0; box < boxes.cells().size() && boxes.components() > 0; ++box) {
      const Index3& first = boxes.cells()[box].lo;
      double out = 0;
      boxes.read(box, boxes.components() - 1, 1,
                 {first, {first[0] + 1, first[1] + 1, first[2] + 1}}, &out, files);
    }
  }
  const convert::PlotParticles particles(folder / "ions");
  particles.check_files();
  std::ignore = particles.read(particles.fields(), 1, 2);
}

}  // namespace

Target plotfile_target(const fs::path& folder) {
  const std::vector<std::pair<const char*, std::string>> contents{
      {"Header",
       "HyperCLaw-V1.1\n1\nrho\n2\n0.5\n1\n0 0\n1 1\n2\n((0,0) (1,1) (0,0)) ((0,0) (3,3) (0,0))\n7 "
       "7\n"
       "0.5 0.5\n0.25 0.25\n0\n0\n0 1 0.5\n7\n0 1\n0 1\nLevel_0/Cell\n1 1 0.5\n7\n0 0.5\n0 "
       "0.5\nLevel_1/Cell\n"},
      {"Level_0/Cell_H",
       "1\n1\n1\n0\n(1 0\n((0,0) (1,1) (0,0))\n)\n1\nFabOnDisk: Cell_D_00000 "
       "0\n\n1,1\n0,\n\n1,1\n1,\n"},
      {"Level_0/Cell_D_00000",
       concat("FAB ", kReals, "((0,0) (1,1) (0,0)) 1\n", std::string(16, '1'))},
      {"Level_1/Cell_H",
       concat("2\n1\n1\n(1,0)\n(1 0\n((0,0) (1,1) (0,0))\n)\n1\nFabOnDisk: Cell_D_00000 0\n\n",
              kReals, '\n')},
      {"Level_1/Cell_D_00000", std::string(32, '1')},
      {"ions/Header", "Version_Two_Dot_One_single\n2\n1\nweight\n1\nkind\n1\n3\n4\n0\n1\n0 3 0\n"},
      {"ions/Level_0/DATA_00000", std::string(72, '1')}};
  std::vector<fs::path> files;
  for (const auto& [name, text] : contents) {
    make_directories(files.emplace_back(folder / name).parent_path());
    replace_file(files.back(), bytes_of(text));
  }
  return replacing(files, [folder](const fs::path& /*file*/) { read_plotfile(folder); });
}

}  // namespace wavepatch::fuzz
