#include "vtkWavePatchSideOutput.h"

#include <vtkFieldData.h>
#include <vtkInformationVector.h>
#include <vtkObjectFactory.h>
#include <vtkStreamingDemandDrivenPipeline.h>

#include <cmath>

#include "reader/vtk/block_data.hpp"
#include "reader/vtk/cut_cells.hpp"
#include "reader/vtk/reader_internals.hpp"
#include "wavepatch/support/text.hpp"

using namespace wavepatch;
using namespace wavepatch::vtkio;
using Pipeline = vtkStreamingDemandDrivenPipeline;

struct vtkWavePatchSideOutput::Internals {
  Need need;
  WholeExtents extents;
  MemoryLimit limit;
  bool failed = false;

  [[nodiscard]] bool is_one_grid() const {
    return need.kind == Need::Kind::exact_grid || need.kind == Need::Kind::picture_block;
  }
};

vtkStandardNewMacro(vtkWavePatchSideOutput);

vtkWavePatchSideOutput::vtkWavePatchSideOutput() : State(std::make_unique<Internals>()) {
  this->SetNumberOfInputPorts(0);
}

vtkWavePatchSideOutput::~vtkWavePatchSideOutput() = default;

Need vtkWavePatchSideOutput::Simplify(vtkWavePatchReader* reader, Need need) {
  using Kind = Need::Kind;
  const bool is_picture = reader->IsPicture();
  if (!reader->State->mesh.particles.empty()) {
    if (!is_picture || need.kind == Kind::outline || need.kind == Kind::picture) return {};
    return {need.is_only_picture() ? Kind::picture_for_filter : Kind::exact_blocks};
  }
  if (!is_picture && (reader->Progressive || !need.places || !reader->State->timeline)) return {};
  try {
    const std::shared_ptr<ViewSession> session = reader->SelectLargest().session;
    view::Measurement part = reader->GetChosenPart();
    if (!is_picture) {
      // The reader's own output is right, and scripts count on a slice to bring it up to date.
      const double most = need.places->planes.empty() ? 0 : reader->MemoryBudget * (1 << 20);
      if (!session || session->is_small(reader->GetBudgetBytes()) ||
          session->bytes_of(part) <= most)
        return {};
    }
    if (need.kind != Kind::exact) return need;
    part.places = need.places;
    // A cell of an unstructured grid takes far more than one of an image.
    const bool is_dense = !session || 2 * session->bytes_of(part) >=
                                          session->bytes_of({part.level, session->extent_of(part)});
    need.kind = is_dense ? Kind::exact_grid : Kind::exact_cells;
  } catch (const Error&) {
    if (need.kind == Kind::exact) need.kind = Kind::exact_grid;  // Reading will report it.
  }
  return need;
}

void vtkWavePatchSideOutput::SetNeed(vtkWavePatchReader* reader, const Need& need) {
  // Where the writer looks for the datasets that feed it.
  this->GetInformation()->CopyEntry(reader->GetInformation(), vtkDataObject::FIELD_NAME());
  // The consumer needs memory too.
  this->State->limit = {free_memory_for_each(piece_of_this_process()) / 2, reader->Progressive,
                        piece_of_this_process()};
  this->Reader = reader;
  this->State->need = need;
  this->Modified();
}

vtkMTimeType vtkWavePatchSideOutput::GetMTime() {
  // VTK takes an output that has failed as up to date, and would hand it on the next time.
  if (this->State->failed) this->Modified();
  const vtkMTimeType own = this->Superclass::GetMTime();
  if (this->Reader == nullptr) return own;
  return std::max(own, this->State->need.follows_picture() ? this->Reader->GetMTime()
                                                           : this->Reader->GetPropertiesMTime());
}

vtkTypeBool vtkWavePatchSideOutput::ProcessRequest(vtkInformation* request,
                                                   vtkInformationVector** /*inputs*/,
                                                   vtkInformationVector* outputs) {
  vtkInformation* output = outputs->GetInformationObject(0);
  try {
    if (this->Reader == nullptr) detail::reject("the reader has been deleted");
    this->Answer(request, output);
    return 1;
  } catch (const std::exception& error) {
    vtkErrorMacro(<< error.what());
    this->SetErrorCode(vtkErrorCode::FileFormatError);
    this->State->failed = true;
    return 0;
  }
}

void vtkWavePatchSideOutput::Answer(vtkInformation* request, vtkInformation* output) {
  vtkWavePatchReader& reader = *this->Reader;
  if (request->Has(Pipeline::REQUEST_DATA_OBJECT()) != 0) {
    reader.UpdateDataObject();
    set_output_type(output, this->State->need.kind == Need::Kind::exact_cells
                                ? VTK_UNSTRUCTURED_GRID
                                : reader.State->output_type(!this->State->is_one_grid()));
  } else if (request->Has(Pipeline::REQUEST_INFORMATION()) != 0) {
    reader.DescribeTimes(output);
    this->State->extents = {};
    this->Describe(reader.SelectLargest(), output);
  } else if (request->Has(Pipeline::REQUEST_TIME_DEPENDENT_INFORMATION()) != 0) {
    if (this->State->is_one_grid()) this->Describe(reader.Select(requested_time(output)), output);
  } else if (request->Has(Pipeline::REQUEST_UPDATE_EXTENT()) != 0) {
    this->State->extents.follow(output);
  } else if (request->Has(Pipeline::REQUEST_DATA()) != 0) {
    this->ReadOnAllRanks(output);
    this->State->failed = false;
    this->SetErrorCode(vtkErrorCode::NoError);
  }
}

void vtkWavePatchSideOutput::Describe(const Selected& selected, vtkInformation* output) {
  if (!this->State->is_one_grid()) return describe_pieces(output);
  this->State->extents.describe(selected.session.get(), this->Reader->GetChosenPart(), output);
  if (this->State->need.kind == Need::Kind::picture_block) {
    output->Remove(CAN_PRODUCE_SUB_EXTENT());
    output->Set(CAN_HANDLE_PIECE_REQUEST(), 1);
  }
}

view::Measurement vtkWavePatchSideOutput::GetPart(const Selected& selected) const {
  view::Measurement part = this->Reader->GetChosenPart();
  part.places = this->State->need.places;
  const GridInfo* grid = selected.session ? selected.session->grid() : nullptr;
  // ParaView shows a flat grid whole, whatever the plane.
  if (this->State->need.plane && grid != nullptr && std::ranges::min(grid->geometry.points) > 1) {
    const auto [axis, index] = *this->State->need.plane;
    Box plane = grid->geometry.extent(Centering::point);
    plane.lo[axis] = std::clamp<std::int64_t>(index, 0, plane.hi[axis] - 1);
    plane.hi[axis] = plane.lo[axis] + 1;
    part.region = plane;
  }
  return part;
}

void vtkWavePatchSideOutput::ReadOnAllRanks(vtkInformation* output) {
  try {
    fail_together(requested_piece(output), [&] { this->Read(output); });
  } catch (const std::exception&) {
    set_meshes(vtkDataObject::GetData(output), {}, requested_time(output),
               this->Reader->State->mesh.rectilinear);
    throw;
  }
  pad_partitions(output);
}

void vtkWavePatchSideOutput::Read(vtkInformation* output) {
  const Need::Kind kind = this->State->need.kind;
  if (this->State->need.is_only_picture()) return this->ReadPicture(output);
  const bool rectilinear = this->Reader->State->mesh.rectilinear;
  const Selected selected = this->Reader->Select(requested_time(output));
  // Without a picture, the status describes the step that was measured last.
  if (this->Reader->State->picture() == nullptr) {
    this->Reader->MakeCurrent(selected);
    this->Reader->State->part_shown.reset();
  }
  if (kind == Need::Kind::exact_grid) {
    this->PrepareCache(this->State->need.places || this->State->need.plane ? 0 : HUGE_VAL);
    read_plain(selected, this->GetPart(selected), rectilinear, this->State->limit, output);
  } else if (kind == Need::Kind::outline) {
    Meshes meshes;
    if (selected.session && requested_piece(output).index == 0) {
      meshes.push_back(outline_mesh(*selected.session->grid()));
    }
    set_meshes(vtkDataObject::GetData(output), meshes, selected.time, true);
  } else {
    this->ReadPieces(selected, output);
  }
  if (!this->Reader->State->is_picture)
    this->Reader->State->part_shown = this->Reader->GetChosenPart();
}

/// The cache helps a probe or slice that is moved. More than it holds would only pass through it.
void vtkWavePatchSideOutput::PrepareCache(double bytes) {
  const double size = this->Reader->GetBudgetBytes() / piece_of_this_process().count;
  this->Reader->State->timeline->dataset().set_cache_bytes(
      this->Reader->State->is_picture && bytes <= size ? static_cast<std::size_t>(size) : 0);
}

void vtkWavePatchSideOutput::ReadPicture(vtkInformation* output) {
  const view::Piece piece = requested_piece(output);
  this->Reader->PreparePicture(requested_time(output), piece.index, piece.count);
  const vtkWavePatchReader::Internals& reader = *this->Reader->State;
  const Need& need = this->State->need;
  Meshes meshes;
  if (const view::Picture* picture = reader.picture()) {
    std::vector<view::Block> blocks;
    std::ranges::copy_if(picture->blocks, std::back_inserter(blocks),
                         [&](const view::Block& block) {
                           return !need.places || is_cut_by(block, need.places->planes);
                         });
    meshes = picture_meshes(*reader.current.session, blocks, reader.mesh.rectilinear);
    if (need.kind == Need::Kind::picture_with_seams && !picture->seams.points.empty()) {
      meshes.push_back(seam_mesh(*reader.current.session, picture->seams));
    }
  }
  // If a filter finds nothing in the picture but its field data, ParaView's writers and spreadsheet
  // choose to show only that.
  for (vtkDataSet* mesh : meshes) mesh->GetFieldData()->Initialize();
  set_meshes(vtkDataObject::GetData(output), meshes, reader.current.time, reader.mesh.rectilinear);
}

void vtkWavePatchSideOutput::ReadPieces(const Selected& selected, vtkInformation* output) {
  vtkWavePatchReader::Internals& reader = *this->Reader->State;
  vtkDataObject* data = vtkDataObject::GetData(output);
  set_meshes(data, {}, selected.time, reader.mesh.rectilinear);
  if (!selected.session) return;
  const ViewSession& session = *selected.session;
  view::Measurement part = this->GetPart(selected);
  part.piece = requested_piece(output);
  part.ghost_layers = Pipeline::GetUpdateGhostLevel(output);
  const bool in_picture = this->State->need.kind == Need::Kind::picture_exact_at_places;
  const view::Focus focus = this->Reader->GetFocus();
  const double bytes = in_picture
                           ? session.bytes_of_picture_exact_at(*part.places, focus, part.piece)
                           : session.bytes_of(part);
  this->PrepareCache(bytes);
  require_memory(session, part, bytes, this->State->limit);

  Meshes meshes;
  if (in_picture) {
    meshes = picture_meshes(session, session.picture_exact_at(*part.places, focus, part.piece),
                            reader.mesh.rectilinear);
  } else if (this->State->need.kind == Need::Kind::exact_cells) {
    meshes = {cells_at(session, session.measure(part), *part.places, [&](double more) {
      require_memory(session, part, bytes + more, this->State->limit);
    })};
  } else {
    meshes = measured_meshes(session, session.measure(part), reader.mesh.rectilinear);
  }
  set_meshes(data, meshes, selected.time, reader.mesh.rectilinear);
}
