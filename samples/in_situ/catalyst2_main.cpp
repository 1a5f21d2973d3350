// The Gray-Scott simulation under Catalyst 2. CATALYST_IMPLEMENTATION_NAME chooses its output.
#include "catalyst2_adaptor.hpp"

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int status = 1;
  if (Catalyst2Adaptor::initialize()) {
    Catalyst2Adaptor adaptor;
    bool good = true;
    status = simulate({argv + 1, argv + argc}, [&](const GrayScott& solver, int, auto iteration) {
      good = adaptor.execute(solver, iteration) && good;
    });
    if (!Catalyst2Adaptor::finalize() || !good) status = 1;
  }
  MPI_Finalize();
  return status;
}
