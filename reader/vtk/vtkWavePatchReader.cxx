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
  if (!this->State->is_picture) {
    // In symmetric mode, a script may update the reader on some ranks alone.
    const view::Piece together = this->AlwaysWhole ? view::Piece() : requested_piece(output);
    const double free_bytes = free_memory_for_each(together);
    return this->Attempt(
        [&] { fail_together(together, [&] { this->ReadChosenPart(free_bytes, output); }); });
  }
  this->State->failed = !this->Attempt(
      [&] { fail_together(requested_piece(output), [&] { this->ReadPicture(output); }); });
  pad_partitions(output);
  this->SumOverRanks();
  return this->State->failed ? 0 : 1;
}

/// There is an output even if the dataset cannot be opened, since ParaView relies on one.
void vtkWavePatchReader::CreateOutput(vtkInformation* output) {
  Internals& state = *this->State;
  state.mesh = {this->GridName, this->ParticleSetName};
  state.is_picture = false;
  state.failed = false;
  this->Attempt([&] {
    if (this->FileName.empty()) reject("FileName is not set");
    if (!state.timeline) state.timeline.emplace(this->GetLocation(), ReadOptions{});
    this->ListContents();
    state.mesh = MeshChoice::of(state.timeline->ends(), this->GridName, this->ParticleSetName);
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

/// Returns whether it is to be read.
bool vtkWavePatchReader::ListArray(ArrayKind of, const std::string& name) {
  const auto kind = static_cast<std::size_t>(of);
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
  return all[kind]->ArrayIsEnabled(name.c_str()) != 0;
}

void vtkWavePatchReader::ListContents() {
  const Contents contents = contents_of(this->State->timeline->ends());
  this->GridNames->Initialize();
  this->ParticleSetNames->Initialize();
  this->FieldNames->Reset();
  for (const std::string& name : contents.grids) this->GridNames->InsertNextValue(name);
  for (const std::string& name : contents.particle_sets)
    this->ParticleSetNames->InsertNextValue(name);
  for (const auto& [kind, name] : contents.arrays) this->ListArray(kind, name);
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
  if (this->State->is_picture || !this->State->mesh.particles.empty())
    return describe_pieces(output);
  this->State->extents.describe(selected.session.get(), this->GetChosenPart(), output);
}

/// Of the first and the last step. It has no session if both lack the mesh.
Selected vtkWavePatchReader::SelectLargest() {
  return {.session = this->State->mesh.largest(
              this->State->timeline->ends(), std::bind_front(&vtkWavePatchReader::ListArray, this),
              this->FillAsNaN)};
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
    vtkWarningMacro(<< needs_newer_plugin(mesh));
  }
  selected.step = info.step;
  selected.token = step.token();
  state.mesh.check(info, state.timeline->ends());
  if (!state.mesh.is_in(info)) return selected;
  selected.content = state.mesh.content(info, std::bind_front(&vtkWavePatchReader::ListArray, this),
                                        this->FillAsNaN);
  if (state.current.token == selected.token && state.current.content == selected.content &&
      state.current.session) {
    return state.current;
  }
  selected.session = std::make_shared<ViewSession>(step, selected.content);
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

void vtkWavePatchReader::ReadChosenPart(double free_bytes, vtkInformation* output) {
  Internals& state = *this->State;
  state.part_shown.reset();
  this->MakeCurrent(this->Select(requested_time(output)));
  if (state.current.session && state.current.session->shown() != nullptr) {
    state.current.session.reset();  // To let go of its picture.
    this->MakeCurrent(this->Select(state.current.time));
  }
  state.timeline->dataset().set_cache_bytes(0);
  const view::Measurement part = this->GetChosenPart();
  state.part_bytes = read_plain(state.current, part, state.mesh.rectilinear, {free_bytes}, output);
  state.part_shown = part;
}
