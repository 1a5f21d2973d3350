#include "vtkWavePatchExtractWriter.h"

#include <vtkObjectFactory.h>

#include "catalyst/recording/recorder.hpp"
#include "wavepatch/vtk_step/communicator.hpp"
#include "wavepatch/vtk_step/input_checks.hpp"
#include "wavepatch/vtk_step/pieces.hpp"

using namespace wavepatch;
using namespace wavepatch::detail;
using namespace wavepatch::in_situ;

/// Steps with the same settings. One with a step under way may outlive its writer.
struct vtkWavePatchExtractWriter::Run {
  Run(const CommunicatorPtr& communicator, Settings settings, vtkObject* writer)
      : owner(writer),
        recorder(communicator, std::move(settings), [this](Severity severity, const auto& text) {
          if (owner == nullptr) return print_report(severity, text);
          if (severity == Severity::error) {
            vtkErrorWithObjectMacro(owner, << text);
          } else {
            vtkWarningWithObjectMacro(owner, << text);
          }
        }) {}

  /// Closes the asynchronous runs that deleted writers have left on a dataset, and that hold its
  /// lock. All ranks have the same list, since they make runs together.
  static void close_orphans(const Ranks& ranks, const std::string& dataset) {
    for (const std::shared_ptr<Run>& run : std::vector(asynchronous)) {
      if (run->recorder.settings_of({}).dataset != dataset) continue;
      std::uint64_t owners = run->owner != nullptr ? 1 : 0;
      ranks.sum({&owners, 1});
      if (owners > 0) continue;
      run->recorder.finish();
      std::erase(asynchronous, run);
    }
  }

  static inline std::vector<std::shared_ptr<Run>> asynchronous;
  vtkObject* owner;
  Recorder recorder;
  std::int64_t last_step = -1;
  int pass = 0;
};

vtkStandardNewMacro(vtkWavePatchExtractWriter);

vtkWavePatchExtractWriter::vtkWavePatchExtractWriter() = default;

/// Extractors are told of no end, and ranks need not delete them together. So several ranks learn
/// how their last step went in MPI_Finalize.
vtkWavePatchExtractWriter::~vtkWavePatchExtractWriter() {
  if (!this->Current) return;
  this->Current->owner = nullptr;
  if (this->Current->recorder.communicator() == nullptr) this->Current->recorder.finish();
}

void vtkWavePatchExtractWriter::WriteSteps(bool update_input) {
  Settings settings;
  for (const auto& [name, value] : this->Options) settings.set({name}, value);
  for (const auto& [field, options] : this->GetAllFieldOptions()) {
    for (const auto& [name, value] : options) settings.set({"field", field, name}, value);
  }
  const std::string path = this->GetFileName();
  const std::string dataset = path.ends_with(".wvp") ? path : path + ".wvp";
  settings.set({"output"}, dataset);
  settings.set_list({"fields"}, this->Fields);
  settings.set({"allow-gaps"}, this->GetAllowGaps() ? "on" : "off");
  settings.set({"async"}, this->Async ? "on" : "off");

  const CommunicatorPtr communicator = vtkio::communicator_of(this->Controller);
  std::shared_ptr<Run>& run = this->Current;
  const bool starts_over = run && run->pass != this->Pass && this->GetStep() <= run->last_step;
  if (starts_over || (run && run->recorder.settings() != settings)) {
    std::erase(Run::asynchronous, run);
    const std::shared_ptr<Run> ended = std::exchange(run, nullptr);
    if (!ended->recorder.finish()) this->ErrorMessage = ended->recorder.last_error();
  }
  if (!run) {
    Ranks::with(communicator, [&](const Ranks& ranks) { Run::close_orphans(ranks, dataset); });
    run = std::make_shared<Run>(communicator, settings, this);
    if (this->Async && communicator != nullptr) {
      Run::asynchronous.push_back(run);
      at_mpi_finalize([run] {
        run->owner = nullptr;
        run->recorder.finish();
      });
    }
  }
  run->last_step = this->GetStep();
  run->pass = this->Pass;
  Ranks::with(communicator, [&](const Ranks& ranks) {
    if (update_input) ranks.all_do([&] { this->UpdateInput(this->Time); });
    const auto collect = [&](adapt::Input& input) {
      vtkio::collect_pieces(this->GetInputDataObject(0, 0), input);
    };
    ranks.all_do([&] {
      if (vtkio::reads_from(this, dataset)) reject("it is the input; write to another dataset");
    });
    vtkio::require_whole_input(ranks, this, this->GetAllowGaps());
    if (!run->recorder.record({{{}, {this->GetStep(), this->Time}, collect}})) {
      this->ErrorMessage = run->recorder.last_error();
    }
  });
}
