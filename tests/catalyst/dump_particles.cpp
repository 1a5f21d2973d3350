// Writes the particles of every step to OUT/STEP/SET/FIELD.TYPE.COMPONENTS, as raw values.
#include <filesystem>
#include <fstream>
#include <iostream>
#include <wavepatch/reader.hpp>

#include "wavepatch/support/text.hpp"

int main(int argc, char** argv) try {
  using wavepatch::detail::concat;
  if (argc != 3) throw std::invalid_argument("usage: dump_particles DATASET OUT");
  const wavepatch::Dataset dataset(argv[1]);
  for (const auto& entry : dataset.steps()) {
    const wavepatch::Step step = dataset.step(entry.step);
    for (const wavepatch::ParticleSetInfo& set : step.info().particles) {
      const auto folder = std::filesystem::path(argv[2]) / concat(entry.step) / set.name;
      std::filesystem::create_directories(folder);
      const wavepatch::Particles particles = step.particles(set.name).read();
      for (const wavepatch::ParticleColumn& column : particles.columns) {
        std::ofstream(folder / concat(column.name, '.', column.type, '.', column.components))
            .write(reinterpret_cast<const char*>(column.bytes.data()), std::ssize(column.bytes));
      }
    }
  }
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
