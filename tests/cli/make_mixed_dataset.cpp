// Writes both.wvp: a step with a grid, and then one that also has particles.
#include <random>

#include "wavepatch/writer.hpp"

int main() {
  constexpr std::int64_t kEdge = 8;
  constexpr std::int64_t kCount = 3000;
  std::mt19937 random(1);
  std::vector<double> values(3 * kCount);
  for (double& value : values) value = static_cast<double>(random() % 5000) / 1000;

  wavepatch::OutputStep step;
  step.add_grid({.points = {kEdge, kEdge, 1}, .origin = {1, 0, 0}, .spacing = {0.5, 0.5, 1}})
      .add_field<double>("T")
      .add_box({{}, {kEdge, kEdge, 1}}, values.data());
  wavepatch::Writer writer("both.wvp", {.sync = false});
  writer.write(step);

  step.step = 1;
  wavepatch::OutputParticles& dust = step.add_particles("dust");
  dust.attributes.emplace("units", "m");
  dust.add_field<double>(wavepatch::kPosition, {.components = 3, .tolerance = 1e-3})
      .add_array(kCount, values.data());
  dust.add_field<double>("mass").add_array(kCount, values.data());
  step.add_particles("none");
  writer.write(step);
}
