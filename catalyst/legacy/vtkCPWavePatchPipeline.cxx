#include "vtkCPWavePatchPipeline.h"

#include <vtkCPDataDescription.h>
#include <vtkCPInputDataDescription.h>
#include <vtkMultiProcessController.h>
#include <vtkObjectFactory.h>

#include "catalyst/recording/recorder.hpp"
#include "catalyst/recording/sources.hpp"
#include "wavepatch/support/float_environment.hpp"
#include "wavepatch/vtk_step/communicator.hpp"
#include "wavepatch/vtk_step/pieces.hpp"

using namespace wavepatch;
using namespace wavepatch::detail;
using namespace wavepatch::in_situ;

struct vtkCPWavePatchPipeline::Internals {
  Settings given;
  bool started = false;
  bool speaks = true;
  /// It makes the next step return a failure.
  bool has_late_option = false;
  std::optional<Recorder> recorder;

  bool attempt(const std::function<void()>& work) const {
    const DefaultFloatEnvironment environment;
    Failure failure;
    failure.guard(work);
    const std::optional<Error>& error = failure.error();
    if (error && speaks) print_report(Severity::error, error->what());
    return !error;
  }

  /// By name, since ranks may have added them in different orders.
  [[nodiscard]] std::map<std::string, vtkCPInputDataDescription*> due_inputs(
      vtkCPDataDescription* description) const {
    std::map<std::string, vtkCPInputDataDescription*> inputs;
    for (unsigned i = 0; recorder && i < description->GetNumberOfInputDescriptions(); ++i) {
      const std::string name = description->GetInputDescriptionName(i);
      if (recorder->is_due(name, description->GetTimeStep(), description->GetForceOutput())) {
        inputs[name] = description->GetInputDescription(i);
      }
    }
    return inputs;
  }
};

vtkStandardNewMacro(vtkCPWavePatchPipeline);

vtkCPWavePatchPipeline::vtkCPWavePatchPipeline() : State(std::make_unique<Internals>()) {}

vtkCPWavePatchPipeline::~vtkCPWavePatchPipeline() = default;

void vtkCPWavePatchPipeline::SetOption(const char* key, const char* value) {
  if (key == nullptr || value == nullptr) return;
  if (this->State->started && this->State->speaks) {
    print_report(Severity::error, concat(quote(key), " is set too late, and has no effect"));
  }
  this->State->has_late_option = this->State->started;
  Settings::Key parts(1);
  for (const char letter : std::string_view(key)) {
    if (letter == '/') {
      parts.emplace_back();
    } else {
      parts.back() += letter;
    }
  }
  this->State->given.set(parts, value);
}

int vtkCPWavePatchPipeline::Initialize() {
  Internals& state = *this->State;
  if (std::exchange(state.started, true)) return state.recorder ? 1 : 0;
  const auto start = [&] {
    const CommunicatorPtr communicator =
        vtkio::communicator_of(vtkMultiProcessController::GetGlobalController());
    Ranks::with(communicator, [&](const Ranks& ranks) {
      state.speaks = ranks.rank() == 0;
      state.recorder.emplace(communicator, gather_settings(ranks, [&] { return state.given; }));
    });
  };
  return state.attempt([&] { in_context([] { return "nothing will be written"; }, start); }) ? 1
                                                                                             : 0;
}

int vtkCPWavePatchPipeline::RequestDataDescription(vtkCPDataDescription* description) {
  if (description == nullptr || this->Initialize() == 0) return 0;
  const auto inputs = this->State->due_inputs(description);
  for (const auto& entry : inputs) {
    entry.second->GenerateMeshOn();
    entry.second->AllFieldsOn();
  }
  return inputs.empty() ? 0 : 1;
}

int vtkCPWavePatchPipeline::CoProcess(vtkCPDataDescription* description) {
  if (description == nullptr || this->Initialize() == 0) return 0;
  Internals& state = *this->State;
  bool good = false;
  state.attempt([&] {
    std::vector<Frame> frames;
    for (const auto& entry : state.due_inputs(description)) {
      const auto collect = [data = entry.second->GetGrid()](adapt::Input& input) {
        vtkio::collect_pieces(data, input);
      };
      frames.push_back({.channel = entry.first,
                        .clock = {description->GetTimeStep(), description->GetTime()},
                        .collect = collect,
                        .forced = true});
    }
    good = state.recorder && state.recorder->record(frames);
  });
  return !std::exchange(state.has_late_option, false) && good ? 1 : 0;
}

int vtkCPWavePatchPipeline::Finalize() {
  Internals& state = *this->State;
  // A processor that is deleted after MPI_Finalize still calls this.
  const bool can_meet =
      state.recorder && (mpi_is_running() || state.recorder->communicator() == nullptr);
  bool good = !can_meet;
  if (can_meet) state.attempt([&] { good = state.recorder && state.recorder->finish(); });
  state.recorder.reset();
  return good ? 1 : 0;
}
