// Reads what first_write wrote, from coarse to fine. It needs no MPI.
#include <iostream>
#include <wavepatch/reader.hpp>

int main() {
  const wavepatch::Dataset dataset("first.wvp", {.cache_bytes = 64 << 20});
  const wavepatch::Field field = dataset.last_step().field("T");
  for (int level = 3; level >= 0; --level) {
    const std::vector<float> samples = field.read<float>(field.extent(), level);
    std::cout << "level " << level << ": " << samples.size() << " samples, "
              << dataset.statistics().bytes_read << " bytes read so far\n";
  }
}
