// Properties, and the pipeline's requests for what the dataset holds.
#include "vtkWavePatchReader.h"

#include <vtkCommand.h>
#include <vtkDataObjectTypes.h>
#include <vtkInformation.h>
#include <vtkInformationVector.h>
#include <vtkObjectFactory.h>
#include <vtkStreamingDemandDrivenPipeline.h>

#include <cmath>
#include <filesystem>
#include <fstream>

#include "core/format/manifest.hpp"
#include "core/format/mask.hpp"
#include "core/geometry/patch_grid.hpp"
#include "reader/location.hpp"
#include "reader/vtk/reader_internals.hpp"

using namespace wavepatch;
using namespace wavepatch::detail;
using namespace wavepatch::vtkio;
using Pipeline = vtkStreamingDemandDrivenPipeline;

namespace {

const GridInfo* find_grid(const StepInfo& step, const std::string& name) {
  for (const GridInfo& grid : step.grids) {
    if (grid.name == name) return &grid;
  }
  return name.empty() && !step.grids.empty() ? step.grids.data() : nullptr;
}

void add_once(vtkStringArray* names, const std::string& name) {
  for (vtkIdType i = 0; i < names->GetNumberOfValues(); ++i) {
    if (names->GetValue(i) == name) return;
  }
  names->InsertNextValue(name);
}

}  // namespace

vtkStandardNewMacro(vtkWavePatchReader);

vtkWavePatchReader::vtkWavePatchReader() : State(std::make_unique<Internals>()) {
  this->SetNumberOfInputPorts(0);
  for (vtkDataArraySelection* arrays :
       {this->PointArrays.Get(), this->CellArrays.Get(), this->ParticleArrays.Get()}) {
    arrays->AddObserver(vtkCommand::ModifiedEvent, this, &vtkWavePatchReader::OnSelectionChanged);
  }
}

vtkWavePatchReader::~vtkWavePatchReader() = default;

void vtkWavePatchReader::PrintSelf(ostream& os, vtkIndent indent) {
  this->Superclass::PrintSelf(os, indent);
  os << indent << "FileName: " << shown_location(this->FileName) << '\n'
     << indent << "GridName: " << this->GridName << '\n'
     << indent << "Level: " << this->Level << '\n'
     << indent << "Progressive: " << this->Progressive << '\n';
}

void vtkWavePatchReader::SetText(std::string& member, const char* text) {
  const std::string value = text != nullptr ? text : "";
  if (std::exchange(member, value) != value) this->Modified();
}

void vtkWavePatchReader::SetFileName(const char* path) {
  if (this->FileName != (path != nullptr ? path : "")) {
    this->Reload();
    if (this->State->chosen_early) this->State->chosen_early = {false, false, false};
  }
  this->SetText(this->FileName, path);
  // Where the writer, which does not link to this module, looks for the datasets that feed it.
  this->GetInformation()->Set(vtkDataObject::FIELD_NAME(), shown_location(this->FileName));
}

void vtkWavePatchReader::SetUrlWithSecrets(const char* url) {
  const std::string before = this->GetLocation();
  this->UrlWithSecrets = url != nullptr ? url : "";
  if (this->GetLocation() != before) this->Reload();
}

const std::string& vtkWavePatchReader::GetLocation() const {
  const bool belongs = shown_location(this->UrlWithSecrets) == this->FileName;
  return belongs ? this->UrlWithSecrets : this->FileName;
}

void vtkWavePatchReader::SetGridName(const char* name) {
  this->SetText(this->GridName, name);
}
void vtkWavePatchReader::SetParticleSetName(const char* name) {
  this->SetText(this->ParticleSetName, name);
}
void vtkWavePatchReader::SetValueField(const char* name) {
  this->SetText(this->ValueField, name);
}

void vtkWavePatchReader::Reload() {
  this->State->step = -1;
  this->State->progressive.grid.reset();
  this->State->loader.reset();
  this->State->progressive.particles.reset();
  this->State->particles.reset();
  this->State->timeline.reset();
  this->Modified();
}

int vtkWavePatchReader::GetHasNewSteps() {
  try {
    if (!this->State->timeline) return Dataset(this->GetLocation()).step_count() > 0 ? 1 : 0;
    return Dataset(this->State->timeline->dataset()).refresh() ? 1 : 0;
  } catch (const Error&) {
    return 0;  // It is asked again and again, and the steps that are open may still be read.
  }
}

int vtkWavePatchReader::CanReadFile(const char* path) {
  if (path == nullptr) return 0;
  std::filesystem::path manifest = path;
  if (manifest.filename() != kManifestName) manifest /= kManifestName;
  // Other programs have files of that name too. Damage further in is for the reader to report.
  std::string start(16, ' ');
  std::ifstream(manifest).read(start.data(), std::ssize(start));
  return manifest != path || start.find(R"({"checksum": )") != std::string::npos ? 1 : 0;
}

void vtkWavePatchReader::OnSelectionChanged() {
  if (!this->State->listing_arrays) this->Modified();
}

vtkTypeBool vtkWavePatchReader::ProcessRequest(vtkInformation* request,
                                               vtkInformationVector** inputs,
                                               vtkInformationVector* outputs) {
  vtkInformation* output = outputs->GetInformationObject(0);
  if (request->Has(Pipeline::REQUEST_DATA_OBJECT()) != 0) {
    this->State->last_error.clear();
    this->SetErrorCode(vtkErrorCode::NoError);
    this->CreateOutput(output);
    return 1;
  }
  if (request->Has(Pipeline::REQUEST_INFORMATION()) != 0) {
    return this->Attempt([&] { this->ListContents(output); });
  }
  if (request->Has(Pipeline::REQUEST_TIME_DEPENDENT_INFORMATION()) != 0) {
    return this->Attempt([&] { this->DescribeStep(output); });
  }
  if (request->Has(Pipeline::REQUEST_UPDATE_EXTENT()) != 0) this->FollowWholeExtent(output);
  if (request->Has(Pipeline::REQUEST_DATA()) != 0) {
    const bool done = this->Attempt([&] {
      this->Select(output);
      if (this->Progressive && this->FeedsWriter) {
        reject(
            "nothing is saved: the data depends on the view and is not the whole. Turn Progressive "
            "off (\"Fix level\" or \"Fix fraction\" in the WavePatch panel) and save again");
      }
      if (!this->State->set_name.empty()) return this->ReadParticles(output);
      this->Progressive ? this->ReadProgressively(output) : this->ReadLevel(output);
    });
    this->State->on_other_ranks = {};
    if (this->Progressive) this->SumOverRanks(output);
    return done;
  }
  return this->Superclass::ProcessRequest(request, inputs, outputs);
}

/// There is an output even if the dataset cannot be opened, since ParaView relies on one.
void vtkWavePatchReader::CreateOutput(vtkInformation* output) {
  Internals& state = *this->State;
  state.rectilinear = false;
  state.set_name = this->ParticleSetName;
  this->Attempt([&] {
    if (this->FileName.empty()) reject("FileName is not set");
    if (!state.timeline) state.timeline.emplace(this->GetLocation(), ReadOptions{});
    for (const StepInfo& step : state.timeline->ends()) {
      const GridInfo* grid = find_grid(step, this->GridName);
      state.rectilinear = state.rectilinear || (grid != nullptr && grid->geometry.rectilinear());
    }
    const std::vector<StepInfo>& ends = state.timeline->ends();
    if (std::ranges::any_of(ends, [](const StepInfo& step) { return !step.grids.empty(); })) return;
    for (const StepInfo& step : ends) {
      if (state.set_name.empty() && !step.particles.empty())
        state.set_name = step.particles[0].name;
    }
  });
  const int level_type = state.rectilinear ? VTK_RECTILINEAR_GRID : VTK_IMAGE_DATA;
  const int grid_type =
      this->Progressive && !state.shows_bare_grid() ? VTK_PARTITIONED_DATA_SET : level_type;
  const int type = state.set_name.empty() ? grid_type : VTK_POLY_DATA;
  vtkDataObject* current = vtkDataObject::GetData(output);
  if (current != nullptr && current->GetDataObjectType() == type) return;
  const auto fresh = vtkSmartPointer<vtkDataObject>::Take(vtkDataObjectTypes::NewDataObject(type));
  output->Set(vtkDataObject::DATA_OBJECT(), fresh);
}

/// `kind` is 0 for points, 1 for cells and 2 for particles.
void vtkWavePatchReader::ListArray(int kind, const std::string& name) {
  const std::array all{this->PointArrays.Get(), this->CellArrays.Get(), this->ParticleArrays.Get()};
  auto& chosen_early = this->State->chosen_early;
  if (!chosen_early) {
    std::ranges::transform(all, chosen_early.emplace().begin(), [](vtkDataArraySelection* arrays) {
      return arrays->GetNumberOfArraysEnabled() > 0;
    });
  }
  this->State->listing_arrays = true;
  all[kind]->AddArray(name.c_str(), !(*chosen_early)[kind]);
  this->State->listing_arrays = false;
  add_once(this->FieldNames, name);
}

void vtkWavePatchReader::ListArrays(const GridInfo& grid) {
  for (const FieldInfo& field : grid.fields) {
    this->ListArray(field.centering == Centering::point ? 0 : 1, field.name);
  }
}

void vtkWavePatchReader::ListArrays(const ParticleSetInfo& set) {
  for (const FieldInfo& field : set.fields) {
    if (field.name != kPosition) this->ListArray(2, field.name);
  }
}

void vtkWavePatchReader::ListContents(vtkInformation* output) {
  if (!this->State->timeline) throw std::runtime_error(this->State->last_error);
  const Timeline& timeline = *this->State->timeline;
  this->State->uniform.announced.clear();
  this->GridNames->Reset();
  this->FieldNames->Reset();
  for (const StepInfo& step : timeline.ends()) {
    for (const GridInfo& grid : step.grids) {
      add_once(this->GridNames, grid.name);
      this->ListArrays(grid);
    }
  }
  this->ParticleSetNames->Initialize();
  for (const StepInfo& step : timeline.ends()) {
    for (const ParticleSetInfo& set : step.particles) {
      if (this->GridNames->GetNumberOfValues() > 0) add_once(this->ParticleSetNames, "");
      add_once(this->ParticleSetNames, set.name);
      this->ListArrays(set);
    }
  }
  const std::vector<double>& times = timeline.times();
  output->Set(Pipeline::TIME_STEPS(), times.data(), static_cast<int>(times.size()));
  output->Set(Pipeline::TIME_RANGE(), std::array{times.front(), times.back()}.data(), 2);
  output->Set(Pipeline::TIME_DEPENDENT_INFORMATION(), 1);
  if (!this->State->set_name.empty()) return DescribePieces(output);

  // The step that is wanted is not known yet. Some filters crop to the extent that they hear of
  // now, so it is the larger one.
  const GridInfo* largest = nullptr;
  const auto size = [](const GridInfo* grid) {
    return grid != nullptr ? volume(grid->geometry.points) : 0;
  };
  for (const StepInfo& step : timeline.ends()) {
    const GridInfo* grid = find_grid(step, this->GridName);
    if (size(grid) > size(largest)) largest = grid;
  }
  largest != nullptr ? this->DescribeGrid(*largest, output) : this->DescribeStep(output);
}

void vtkWavePatchReader::DescribeStep(vtkInformation* output) {
  this->Select(output);
  if (this->State->loader) this->DescribeGrid(this->State->loader->grid, output);
}

/// Opens the step at the requested time, with the selected grid or particles, and fields.
void vtkWavePatchReader::Select(vtkInformation* output) {
  Internals& state = *this->State;
  if (!state.timeline) throw std::runtime_error(state.last_error);
  const bool timed = output->Has(Pipeline::UPDATE_TIME_STEP()) != 0;
  if (timed) state.timeline->catch_up(output->Get(Pipeline::UPDATE_TIME_STEP()));
  state.time = state.timeline->snap(timed ? output->Get(Pipeline::UPDATE_TIME_STEP()) : -HUGE_VAL);
  const std::uint64_t read_before = state.on_this_rank()[0];
  const Step& step = state.timeline->step_at(state.time);
  if (std::exchange(state.step, step.info().step) != step.info().step)
    state.read_before_step = read_before;
  if (!state.set_name.empty()) return this->SelectParticles(step);
  state.loader.reset();
  state.particles.reset();
  state.progressive.particles.reset();
  const GridInfo* grid = find_grid(step.info(), this->GridName);
  if (grid == nullptr) {
    reject("step ", step.info().step, " has no grid ", quote(this->GridName),
           "; its grids: ", list_names(step.info().grids));
  }
  if (grid->geometry.rectilinear() && !state.rectilinear) {
    reject("the grid is rectilinear in step ", step.info().step,
           " and uniform in the first and last; extract that step to a dataset of its own");
  }
  this->ListArrays(*grid);
  state.loader = MeshLoader{*grid, {}, state.rectilinear, this->FillAsNaN};
  for (const FieldInfo& field : grid->fields) {
    vtkDataArraySelection* arrays =
        field.centering == Centering::point ? this->PointArrays : this->CellArrays;
    if (is_mask(field) || arrays->ArrayIsEnabled(field.name.c_str()) != 0) {
      state.loader->fields.push_back(step.field(field.name, grid->name));
    }
  }
}
