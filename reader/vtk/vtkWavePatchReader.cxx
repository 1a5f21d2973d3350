#include "vtkWavePatchReader.h"

#include <vtkAbstractTransform.h>
#include <vtkBox.h>
#include <vtkCommand.h>
#include <vtkDataObject.h>
#include <vtkErrorCode.h>
#include <vtkInformation.h>
#include <vtkMultiProcessController.h>
#include <vtkObjectFactory.h>

#include <filesystem>
#include <fstream>
#include <vtksys/SystemInformation.hxx>

#include "core/format/manifest.hpp"
#include "reader/vtk/data_sets.hpp"
#include "reader/vtk/port.hpp"
#include "wavepatch/support/location.hpp"

using namespace wavepatch;
using namespace wavepatch::detail;
using namespace wavepatch::vtkio;

namespace {

void add_once(vtkStringArray* names, const std::string& name) {
  for (vtkIdType i = 0; i < names->GetNumberOfValues(); ++i) {
    if (names->GetValue(i) == name) return;
  }
  names->InsertNextValue(name);
}

/// Around the box, which its widget may have turned.
std::optional<view::Hull> bounds_of(vtkImplicitFunction* function) {
  vtkBox* box = vtkBox::SafeDownCast(function);
  if (box == nullptr) return std::nullopt;
  std::array<double, 6> own{};
  box->GetBounds(own.data());
  view::Hull bounds;
  for (int corner = 0; corner < 8; ++corner) {
    std::array point{own[corner & 1], own[2 + (corner >> 1 & 1)], own[4 + (corner >> 2)]};
    if (vtkAbstractTransform* transform = box->GetTransform()) {
      transform->GetInverse()->TransformPoint(point.data(), point.data());
    }
    for (int axis = 0; axis < 3; ++axis) bounds[axis].include({point[axis], point[axis]});
  }
  return bounds;
}

}  // namespace

class vtkWavePatchReader::Internals final : public Host {
 public:
  explicit Internals(vtkWavePatchReader& algorithm) : algorithm_(algorithm) {}

  ReaderSettings settings() override {
    const vtkWavePatchReader& own = algorithm_;
    const bool has_secrets = shown_location(own.UrlWithSecrets) == own.FileName;
    ReaderSettings settings{.location = has_secrets ? own.UrlWithSecrets : own.FileName,
                            .grid = own.GridName,
                            .particles = own.ParticleSetName,
                            .level = own.Level,
                            .fraction = own.Fraction,
                            .fill_as_nan = own.FillAsNaN,
                            .refinement = own.Refinement,
                            .resample = own.Resample,
                            .point_values = own.PointValues,
                            .progressive = own.Progressive,
                            .always_whole = own.AlwaysWhole,
                            .memory_budget = own.MemoryBudget,
                            .pixels_per_cell = own.PixelsPerCell,
                            .refine_region = bounds_of(own.RefineRegion)};
    if (own.UseRegion) settings.region = from_extent(own.Region);
    if (own.ConfineToValues) {
      const auto [low, high] = std::minmax(own.ValueInterval[0], own.ValueInterval[1]);
      settings.refine_values = {own.ValueField, {low, high}};
    }
    return settings;
  }

  void list_meshes(const Contents& contents) override {
    algorithm_.GridNames->Initialize();
    algorithm_.ParticleSetNames->Initialize();
    algorithm_.FieldNames->Reset();
    for (const std::string& name : contents.grids) algorithm_.GridNames->InsertNextValue(name);
    for (const std::string& name : contents.particle_sets)
      algorithm_.ParticleSetNames->InsertNextValue(name);
  }

  bool list_array(ArrayKind of, const std::string& name) override {
    const auto kind = static_cast<std::size_t>(of);
    const std::array all{algorithm_.PointArrays.Get(), algorithm_.CellArrays.Get(),
                         algorithm_.ParticleArrays.Get()};
    if (!chosen_early) {
      std::ranges::transform(
          all, chosen_early.emplace().begin(),
          [](vtkDataArraySelection* arrays) { return arrays->GetNumberOfArraysEnabled() > 0; });
    }
    is_listing_arrays = true;
    all[kind]->AddArray(name.c_str(), !(*chosen_early)[kind]);
    is_listing_arrays = false;
    add_once(algorithm_.FieldNames, name);
    return all[kind]->ArrayIsEnabled(name.c_str()) != 0;
  }

  void update_data_object() override { algorithm_.UpdateDataObject(); }
  void picture_has_changed() override { picture_changed_at.Modified(); }
  void report_error(const std::string& message) override {
    vtkErrorWithObjectMacro(&algorithm_, << message);
  }
  void warn(const std::string& message) override {
    vtkWarningWithObjectMacro(&algorithm_, << message);
  }

  view::Piece piece_of_this_process() override {
    vtkMultiProcessController* ranks = vtkMultiProcessController::GetGlobalController();
    if (ranks == nullptr) return {};
    return {ranks->GetLocalProcessId(), ranks->GetNumberOfProcesses()};
  }

  std::vector<double> gather(const std::vector<double>& mine) override {
    vtkMultiProcessController* ranks = vtkMultiProcessController::GetGlobalController();
    std::vector<double> all(mine.size() * ranks->GetNumberOfProcesses());
    ranks->AllGather(mine.data(), all.data(), std::ssize(mine));
    return all;
  }

  double memory_within_limits() override {
    vtksys::SystemInformation system;
    return 1024 * static_cast<double>(system.GetProcMemoryAvailable() - system.GetProcMemoryUsed());
  }
  [[nodiscard]] bool copies_arrays() const override { return false; }

  PipelineReader reader{*this};
  OwnOutput output{reader};
  bool is_listing_arrays = false;
  /// For point, cell and particle arrays: some were named before any was listed, so only those are
  /// wanted.
  std::optional<std::array<bool, 3>> chosen_early;
  vtkTimeStamp picture_changed_at;
  std::string status;

 private:
  vtkWavePatchReader& algorithm_;
};

vtkStandardNewMacro(vtkWavePatchReader);

vtkWavePatchReader::vtkWavePatchReader() : State(std::make_unique<Internals>(*this)) {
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
  if (this->FileName != (path != nullptr ? path : "") && this->State->chosen_early) {
    this->State->chosen_early = {false, false, false};
  }
  this->SetText(this->FileName, path);
  // Where the writer, which does not link to this module, looks for the datasets that feed it.
  this->GetInformation()->Set(vtkDataObject::FIELD_NAME(), shown_location(this->FileName));
}

void vtkWavePatchReader::SetUrlWithSecrets(const char* url) {
  this->SetText(this->UrlWithSecrets, url);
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
  this->State->reader.reload();
  this->Modified();
}

int vtkWavePatchReader::GetHasNewSteps() {
  return this->State->reader.has_new_steps() ? 1 : 0;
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
  if (!this->State->is_listing_arrays) this->Modified();
}

PipelineReader& vtkWavePatchReader::GetPipelineReader() {
  return this->State->reader;
}

vtkSmartPointer<vtkDataArray> vtkWavePatchReader::MakeArray(const DataArray& described) {
  return to_vtk(described);
}

void vtkWavePatchReader::RefineFor(double seconds) {
  this->State->reader.refine_for(seconds);
}

const char* vtkWavePatchReader::GetStatus() {
  this->State->status = this->State->reader.status();
  return this->State->status.c_str();
}

vtkMTimeType vtkWavePatchReader::GetMTime() {
  const vtkMTimeType own =
      std::max(this->Superclass::GetMTime(), this->State->picture_changed_at.GetMTime());
  return this->RefineRegion != nullptr ? std::max(own, this->RefineRegion->GetMTime()) : own;
}

vtkTypeBool vtkWavePatchReader::ProcessRequest(vtkInformation* request,
                                               vtkInformationVector** /*inputs*/,
                                               vtkInformationVector* outputs) {
  const bool answered = answer_request(this->State->output, request, outputs);
  this->ErrorCode =
      this->State->output.has_failed() ? vtkErrorCode::FileFormatError : vtkErrorCode::NoError;
  this->LevelRange[1] = this->State->reader.max_level();
  this->RefinementRange[1] = this->State->reader.refinements() - 1;
  std::ranges::copy(to_extent(this->State->reader.grid_points()), this->GridExtent);
  return answered ? 1 : 0;
}
