#include "vtkWavePatchWriter.h"

#include <vtkCommand.h>
#include <vtkDataObject.h>
#include <vtkErrorCode.h>
#include <vtkInformation.h>
#include <vtkInformationVector.h>
#include <vtkObjectFactory.h>
#include <vtkStreamingDemandDrivenPipeline.h>

#include <cmath>
#include <utility>

#include "wavepatch/adapt/saving.hpp"
#include "wavepatch/steps.hpp"
#include "wavepatch/support/text.hpp"
#include "wavepatch/vtk_step/communicator.hpp"
#include "wavepatch/vtk_step/input_checks.hpp"
#include "wavepatch/vtk_step/pieces.hpp"

using namespace wavepatch;
using namespace wavepatch::detail;
using namespace wavepatch::vtkio;
using adapt::StepRequest;
using Pipeline = vtkStreamingDemandDrivenPipeline;

namespace {

/// Rank 0's, since all ranks must write the same steps.
std::vector<std::optional<double>> times_of(const Ranks& ranks, vtkInformation* input) {
  Bytes bytes;
  for (int i = 0; i < input->Length(Pipeline::TIME_STEPS()); ++i) {
    put(bytes, input->Get(Pipeline::TIME_STEPS(), i));
  }
  ranks.broadcast(bytes);
  std::vector<std::optional<double>> times;
  for (ByteReader in(bytes); !in.done();) times.emplace_back(in.get<double>());
  if (times.empty()) times.emplace_back();
  return times;
}

/// A rank without data may have no time either.
std::optional<double> time_of(const Ranks& ranks, vtkDataObject* data) {
  double time = -HUGE_VAL;
  if (data != nullptr && data->GetInformation()->Has(vtkDataObject::DATA_TIME_STEP()) != 0) {
    time = data->GetInformation()->Get(vtkDataObject::DATA_TIME_STEP());
  }
  ranks.max({&time, 1});
  return time == -HUGE_VAL ? std::nullopt : std::optional(time);
}

}  // namespace

vtkStandardNewMacro(vtkWavePatchWriter);

vtkWavePatchWriter::vtkWavePatchWriter()
    : Controller(vtkMultiProcessController::GetGlobalController()) {}

vtkWavePatchWriter::~vtkWavePatchWriter() = default;

void vtkWavePatchWriter::PrintSelf(ostream& os, vtkIndent indent) {
  this->Superclass::PrintSelf(os, indent);
  os << indent << "FileName: " << this->FileName << '\n';
  for (const auto& [name, value] : this->Options) os << indent << name << ": " << value << '\n';
}

void vtkWavePatchWriter::SetFileName(const char* path) {
  this->FileName = path != nullptr ? path : "";
  this->Modified();
}

void vtkWavePatchWriter::SetOption(const char* name, const char* value) {
  if (name == nullptr) return;
  this->Options[name] = value != nullptr ? value : "";
  if (this->Options[name].empty()) this->Options.erase(name);
  this->Modified();
}

void vtkWavePatchWriter::SetNumberOption(const char* name, double value) {
  this->SetOption(name, adapt::option_text(value).c_str());
}

void vtkWavePatchWriter::AddToOption(const char* name, double value) {
  if (name == nullptr) return;
  const std::string list = this->Options[name];
  this->SetOption(name, concat(list, list.empty() ? "" : ",", adapt::option_text(value)).c_str());
}

void vtkWavePatchWriter::ClearOption(const char* name) {
  this->SetOption(name, nullptr);
}

void vtkWavePatchWriter::SetFieldOption(const char* field, const char* name, const char* value) {
  if (field == nullptr || name == nullptr || value == nullptr) return;
  this->FieldOptions[field][name] = value;
  this->Modified();
}

void vtkWavePatchWriter::ClearFieldOptions() {
  this->FieldOptions.clear();
  this->Modified();
}

std::map<std::string, std::map<std::string, std::string>> vtkWavePatchWriter::GetAllFieldOptions()
    const {
  auto all = this->FieldOptions;
  if (this->PositionTolerance != 0) all[kPosition]["tolerance"] = concat(this->PositionTolerance);
  return all;
}

void vtkWavePatchWriter::AddField(const char* name) {
  if (name != nullptr && *name != 0) this->Fields.emplace_back(name);
  this->Modified();
}

void vtkWavePatchWriter::ClearFields() {
  this->Fields.clear();
  this->Modified();
}

int vtkWavePatchWriter::FillInputPortInformation(int /*port*/, vtkInformation* info) {
  info->Set(INPUT_REQUIRED_DATA_TYPE(), "vtkDataObject");
  return 1;
}

vtkTypeBool vtkWavePatchWriter::ProcessRequest(vtkInformation* request,
                                               vtkInformationVector** inputs,
                                               vtkInformationVector* outputs) {
  const bool asks_for_extent = request->Has(Pipeline::REQUEST_UPDATE_EXTENT()) != 0;
  if (asks_for_extent || request->Has(Pipeline::REQUEST_UPDATE_TIME()) != 0) {
    vtkInformation* input = inputs[0]->GetInformationObject(0);
    if (this->RequestedTime) input->Set(Pipeline::UPDATE_TIME_STEP(), *this->RequestedTime);
    if (!asks_for_extent) return 1;
    const bool alone = this->Controller == nullptr;
    input->Set(Pipeline::UPDATE_PIECE_NUMBER(), alone ? 0 : this->Controller->GetLocalProcessId());
    input->Set(Pipeline::UPDATE_NUMBER_OF_PIECES(),
               alone ? 1 : this->Controller->GetNumberOfProcesses());
    const bool is_split = input->Get(Pipeline::UPDATE_NUMBER_OF_PIECES()) > 1;
    input->Set(Pipeline::UPDATE_NUMBER_OF_GHOST_LEVELS(), is_split && needs_ghosts(this) ? 1 : 0);
    if (input->Has(Pipeline::WHOLE_EXTENT()) != 0) {
      input->Set(Pipeline::UPDATE_EXTENT(), input->Get(Pipeline::WHOLE_EXTENT()), 6);
    }
    return 1;
  }
  if (this->Writing && request->Has(Pipeline::REQUEST_DATA()) != 0) return 1;
  return this->Superclass::ProcessRequest(request, inputs, outputs);
}

/// The pipeline skips a writer on a rank whose input fails, and the other ranks would wait for it.
/// So Write() only updates through the pipeline, and writes outside it.
int vtkWavePatchWriter::Write() {
  this->Writing = true;
  this->InvokeEvent(vtkCommand::StartEvent);
  const bool done = this->Attempt(true);
  this->InvokeEvent(vtkCommand::EndEvent);
  this->Writing = false;
  this->RequestedTime.reset();
  return done ? 1 : 0;
}

void vtkWavePatchWriter::WriteData() {
  this->Attempt(false);
}

bool vtkWavePatchWriter::Attempt(bool update_input) {
  this->ErrorMessage.clear();
  this->SetErrorCode(vtkErrorCode::NoError);
  try {
    this->WriteSteps(update_input);
    if (this->ErrorMessage.empty()) return true;
    this->SetErrorCode(vtkErrorCode::UserError);
    return false;
  } catch (const std::exception& error) {
    this->ErrorMessage = error.what();
    this->SetErrorCode(vtkErrorCode::UserError);
    if (this->Controller == nullptr || this->Controller->GetLocalProcessId() == 0) {
      vtkErrorMacro(<< "Cannot write " << quote(this->FileName) << ": " << error.what());
    }
    return false;
  }
}

void vtkWavePatchWriter::UpdateInput(std::optional<double> time) {
  this->RequestedTime = time;
  this->Modified();
  if (this->GetExecutive()->Update() == 0) {
    fail(ErrorKind::io, "the input could not be updated; an earlier message has the cause");
  }
}

/// The writer's input at each of some times.
class vtkWavePatchWriter::InputSteps final : public convert::StepSource {
 public:
  InputSteps(vtkWavePatchWriter& owner, const Ranks& ranks, StepRequest request,
             std::vector<std::optional<double>> times, bool update_input)
      : owner_(owner),
        ranks_(ranks),
        request_(std::move(request)),
        times_(std::move(times)),
        update_input_(update_input) {}

  [[nodiscard]] std::size_t count() const override { return times_.size(); }

  [[nodiscard]] convert::OpenStep open(std::size_t index) override {
    if (update_input_) ranks_.all_do([&] { owner_.UpdateInput(times_[index]); });
    vtkDataObject* data = owner_.GetInputDataObject(0, 0);
    require_whole_input(ranks_, &owner_, owner_.AllowGaps);
    request_.time = times_[index] ? times_[index] : time_of(ranks_, data);
    if (owner_.Step >= 0) request_.step = owner_.Step + static_cast<std::int64_t>(index);
    return [this, data](std::optional<std::int64_t> last_written, const auto& write) {
      adapt::StepBuilder builder;
      const auto collect = [&](adapt::Input& input) { collect_pieces(data, input); };
      write(build_step(ranks_, builder, collect, request_, last_written));
      for (const std::string& warning : builder.warnings()) {
        if (ranks_.rank() == 0 && warned_.insert(warning).second)
          vtkWarningWithObjectMacro(&owner_, << warning);
      }
    };
  }

 private:
  vtkWavePatchWriter& owner_;
  const Ranks& ranks_;
  StepRequest request_;
  std::vector<std::optional<double>> times_;
  bool update_input_;
  std::set<std::string> warned_;
};

void vtkWavePatchWriter::WriteSteps(bool update_input) {
  Ranks::with(communicator_of(this->Controller), [&](const Ranks& ranks) {
    StepRequest request;
    std::vector<std::optional<double>> times(1);
    ranks.all_do([&] {
      if (this->GetNumberOfInputConnections(0) == 0) reject("the writer has no input");
      if (reads_from(this, this->FileName)) reject("it is the input; write to another dataset");
      request = adapt::SaveProperties{this->Append, this->Overwrite, this->AllowGaps,
                                      this->Fields, this->Options,   this->GetAllFieldOptions()}
                    .request();
    });
    if (update_input && this->WriteTimeSteps) {
      this->UpdateInformation();
      times = times_of(ranks, this->GetInputInformation());
    }
    Writer writer(ranks.communicator(), this->FileName, request.settings.write);
    convert::DatasetSink sink(writer);
    InputSteps source(*this, ranks, request, times, update_input);
    convert::copy_steps(source, sink, [&](std::size_t done) {
      this->UpdateProgress(static_cast<double>(done) / static_cast<double>(times.size()));
    });
  });
}
