// Properties, and the pipeline's requests for what the dataset holds.
#include "vtkWavePatchReader.h"

#include <vtkCommand.h>
#include <vtkInformation.h>
#include <vtkInformationVector.h>
#include <vtkObjectFactory.h>
#include <vtkStreamingDemandDrivenPipeline.h>

#include <cmath>
#include <filesystem>
#include <fstream>

#include "core/format/manifest.hpp"
#include "core/geometry/patch_grid.hpp"
#include "reader/vtk/block_data.hpp"
#include "reader/vtk/reader_internals.hpp"
#include "wavepatch/support/location.hpp"
#include "wavepatch/support/text.hpp"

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

bool is_among(vtkStringArray* names, const std::string& name) {
  for (vtkIdType i = 0; i < names->GetNumberOfValues(); ++i) {
    if (names->GetValue(i) == name) return true;
  }
  return false;
}

void add_once(vtkStringArray* names, const std::string& name) {
  if (!is_among(names, name)) names->InsertNextValue(name);
}

}  // namespace

bool vtkWavePatchReader::Internals::has_mesh(const StepInfo& step, const std::string& grid) const {
  if (set_name.empty()) return find_grid(step, grid) != nullptr;
  return std::ranges::count(step.particles, set_name, &ParticleSetInfo::name) > 0;
}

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
  this->State->current = {};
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
    return this->Attempt([&] { this->DescribeOutput(output); });
  }
  if (request->Has(Pipeline::REQUEST_TIME_DEPENDENT_INFORMATION()) != 0) {
    return this->Attempt([&] { this->DescribeStep(this->Select(requested_time(output)), output); });
  }
  if (request->Has(Pipeline::REQUEST_UPDATE_EXTENT()) != 0) this->State->extents.follow(output);
  if (request->Has(Pipeline::REQUEST_DATA()) == 0) {
    return this->Superclass::ProcessRequest(request, inputs, outputs);
  }
  this->State->on_other_ranks = {};
  if (!this->State->is_picture) return this->Attempt([&] { this->ReadChosenPart(output); });
  this->State->failed = !this->Attempt(
      [&] { fail_together(requested_piece(output), [&] { this->ReadPicture(output); }); });
  pad_partitions(output);
  this->SumOverRanks();
  return this->State->failed ? 0 : 1;
}

/// There is an output even if the dataset cannot be opened, since ParaView relies on one.
void vtkWavePatchReader::CreateOutput(vtkInformation* output) {
  Internals& state = *this->State;
  state.rectilinear = false;
  state.set_name = this->ParticleSetName;
  state.is_picture = false;
  state.failed = false;
  this->Attempt([&] {
    if (this->FileName.empty()) reject("FileName is not set");
    if (!state.timeline) state.timeline.emplace(this->GetLocation(), ReadOptions{});
    this->ListContents();
    const std::vector<Step>& ends = state.timeline->ends();
    for (const Step& step : ends) {
      const GridInfo* grid = find_grid(step.info(), this->GridName);
      state.rectilinear = state.rectilinear || (grid != nullptr && grid->geometry.rectilinear());
      if (this->GridNames->GetNumberOfValues() == 0 && state.set_name.empty() &&
          !step.info().particles.empty()) {
        state.set_name = step.info().particles[0].name;
      }
    }
    if (!this->Progressive || this->AlwaysWhole) return;
    // A mesh that the first and last steps lack may be of any size.
    const auto largest = this->SelectLargest().session;
    state.is_picture = !largest || !largest->is_small(this->MemoryBudget * (1 << 20) / 2,
                                                      is_web_url(this->FileName));
  });
  set_output_type(output, state.output_type(state.is_picture));
}

bool vtkWavePatchReader::IsPicture() {
  this->UpdateDataObject();
  return this->State->is_picture;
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

void vtkWavePatchReader::ListContents() {
  const std::vector<Step>& ends = this->State->timeline->ends();
  this->GridNames->Initialize();
  this->FieldNames->Reset();
  for (const Step& step : ends) {
    for (const GridInfo& grid : step.info().grids) {
      add_once(this->GridNames, grid.name);
      this->ListArrays(grid);
    }
  }
  this->ParticleSetNames->Initialize();
  for (const Step& step : ends) {
    for (const ParticleSetInfo& set : step.info().particles) {
      if (this->GridNames->GetNumberOfValues() > 0) add_once(this->ParticleSetNames, "");
      add_once(this->ParticleSetNames, set.name);
      this->ListArrays(set);
    }
  }
}

void vtkWavePatchReader::DescribeTimes(vtkInformation* output) {
  if (!this->State->timeline) throw std::runtime_error(this->State->last_error);
  const std::vector<double>& times = this->State->timeline->times();
  output->Set(Pipeline::TIME_STEPS(), times.data(), static_cast<int>(times.size()));
  output->Set(Pipeline::TIME_RANGE(), std::array{times.front(), times.back()}.data(), 2);
  output->Set(Pipeline::TIME_DEPENDENT_INFORMATION(), 1);
}

/// The step that is wanted is not known yet. Some filters crop to the extent that they hear of
/// now, so it is the larger one.
void vtkWavePatchReader::DescribeOutput(vtkInformation* output) {
  this->DescribeTimes(output);
  this->State->extents = {};
  const Selected largest = this->SelectLargest();
  this->DescribeStep(largest.session ? largest : this->Select(requested_time(output)), output);
}

void vtkWavePatchReader::DescribeStep(const Selected& selected, vtkInformation* output) {
  const GridInfo* grid = selected.session ? selected.session->grid() : nullptr;
  if (grid != nullptr) {
    this->LevelRange[1] = grid->max_level();
    std::ranges::copy(to_extent(grid->geometry.extent(Centering::point)), this->GridExtent);
  }
  if (this->State->is_picture || !this->State->set_name.empty()) return describe_pieces(output);
  this->State->extents.describe(selected.session.get(), this->GetChosenPart(), output);
}

/// It names no mesh if the step lacks the chosen one, as before particles are injected.
view::Content vtkWavePatchReader::GetContent(const StepInfo& step) {
  view::Content content{.fill_as_nan = this->FillAsNaN};
  const auto set = std::ranges::find(step.particles, this->State->set_name, &ParticleSetInfo::name);
  const GridInfo* grid = this->State->set_name.empty() ? find_grid(step, this->GridName) : nullptr;
  if (grid != nullptr) {
    content.mesh = grid->name;
    this->ListArrays(*grid);
    for (const FieldInfo& field : grid->fields) {
      auto& arrays = field.centering == Centering::point ? this->PointArrays : this->CellArrays;
      if (arrays->ArrayIsEnabled(field.name.c_str()) != 0) content.fields.push_back(field.name);
    }
  } else if (set != step.particles.end()) {
    content.kind = kParticleKind;
    content.mesh = set->name;
    this->ListArrays(*set);
    for (const FieldInfo& field : set->fields) {
      if (this->ParticleArrays->ArrayIsEnabled(field.name.c_str()) != 0)
        content.fields.push_back(field.name);
    }
  }
  return content;
}

/// Of the first and the last step. It has no session if both lack the mesh.
Selected vtkWavePatchReader::SelectLargest() {
  Selected largest;
  for (const Step& step : this->State->timeline->ends()) {
    if (!this->State->has_mesh(step.info(), this->GridName)) continue;
    auto session = std::make_shared<ViewSession>(step, this->GetContent(step.info()));
    if (!largest.session || session->mesh().points > largest.session->mesh().points)
      largest.session = session;
  }
  return largest;
}

/// Opens the step at `time`, with the chosen grid or particles, and fields.
Selected vtkWavePatchReader::Select(double time) {
  Internals& state = *this->State;
  if (!state.timeline) throw std::runtime_error(state.last_error);
  state.timeline->catch_up(time);
  Selected selected{.time = state.timeline->snap(time),
                    .read_before = state.timeline->dataset().statistics().bytes_read};
  const Step& step = state.timeline->step_at(selected.time);
  const StepInfo& info = step.info();
  for (const MeshInfo& mesh : info.meshes) {
    if (mesh.is_readable || !state.unreadable_meshes.insert(mesh.name).second) continue;
    vtkWarningMacro(<< concat("the mesh ", quote(mesh.name), " is of the kind ", quote(mesh.kind),
                              ", which needs a newer plugin"));
  }
  selected.step = info.step;
  selected.token = step.token();
  if (!state.has_mesh(info, this->GridName)) {
    if (state.set_name.empty()) {
      const bool known = this->GridName.empty() ? this->GridNames->GetNumberOfValues() > 0
                                                : is_among(this->GridNames, this->GridName);
      if (known) return selected;
      reject("step ", info.step, " has no grid ", quote(this->GridName),
             "; its grids: ", list_names(info.grids));
    }
    if (is_among(this->ParticleSetNames, state.set_name)) return selected;
    fail(ErrorKind::not_found, "step ", info.step, " has no particle set ", quote(state.set_name),
         "; its sets: ", list_names(info.particles));
  }
  selected.content = this->GetContent(info);
  if (state.current.token == selected.token && state.current.content == selected.content &&
      state.current.session) {
    return state.current;
  }
  selected.session = std::make_shared<ViewSession>(step, selected.content);
  const GridInfo* grid = selected.session->grid();
  if (grid != nullptr && grid->geometry.rectilinear() && !state.rectilinear) {
    reject("the grid is rectilinear in step ", info.step,
           " and uniform in the first and last; extract that step to a dataset of its own");
  }
  return selected;
}

void vtkWavePatchReader::MakeCurrent(const Selected& selected) {
  Internals& state = *this->State;
  if (state.current.token != selected.token) state.read_before_step = selected.read_before;
  if (state.current.session != selected.session) state.failed = false;
  state.current = selected;
}

view::Measurement vtkWavePatchReader::GetChosenPart() const {
  if (this->Progressive) return {};
  view::Measurement part{.level = this->Level, .fraction = this->Fraction};
  if (this->UseRegion) part.region = from_extent(this->Region);
  return part;
}

void vtkWavePatchReader::ReadChosenPart(vtkInformation* output) {
  Internals& state = *this->State;
  state.part_shown.reset();
  this->MakeCurrent(this->Select(requested_time(output)));
  if (state.current.session && state.current.session->shown() != nullptr) {
    state.current.session.reset();  // To let go of its picture.
    this->MakeCurrent(this->Select(state.current.time));
  }
  state.timeline->dataset().set_cache_bytes(0);
  const view::Measurement part = this->GetChosenPart();
  state.part_bytes = read_plain(state.current, part, state.rectilinear, {free_memory()}, output);
  state.part_shown = part;
}
