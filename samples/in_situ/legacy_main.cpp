// The Gray-Scott simulation under legacy Catalyst: with wavepatch's pipeline, or with the Catalyst
// script that its first argument names.
#include <vtkCPWavePatchPipeline.h>

#include "legacy_adaptor.hpp"

namespace {

int run(std::vector<std::string> arguments) {
  LegacyAdaptor adaptor;
  bool good = false;
  if (!arguments.empty() && arguments[0].ends_with(".py")) {
    good = adaptor.add_script(arguments[0]);
    arguments.erase(arguments.begin());
  } else {
    vtkNew<vtkCPWavePatchPipeline> pipeline;
    pipeline->SetOption("tolerance", "1e-3");
    good = pipeline->Initialize() != 0 && adaptor.processor->AddPipeline(pipeline) != 0;
  }
  const Output output = [&](const GrayScott& solver, int size, std::int64_t iteration) {
    good = adaptor.execute(solver, size, iteration) && good;
  };
  const int status = good ? simulate(arguments, output) : 1;
  adaptor.processor->Finalize();
  return good ? status : 1;
}

}  // namespace

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  const int status = run({argv + 1, argv + argc});
  MPI_Finalize();
  return status;
}
