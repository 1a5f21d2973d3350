// Writes both kinds of storage with a library that was built without MPI.

#include <vector>
#include <wavepatch/writer.hpp>

int main() {
  const std::vector<float> values(300, 1);
  wavepatch::OutputStep step;
  step.add_grid({.points = {10, 10, 3}})
      .add_field<float>("T")
      .add_box({{}, {10, 10, 3}}, values.data());
  step.add_particles("dust")
      .add_field<float>("position", {.components = 3})
      .add_array(100, values.data());
  wavepatch::Writer writer("serial.wvp");
  writer.write(step);
  step.step = 1;
  writer.write_async(step);
  writer.wait();
}
