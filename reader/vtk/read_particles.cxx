// The reader's output where a particle set is selected.
#include <vtkInformation.h>
#include <vtkStreamingDemandDrivenPipeline.h>

#include "core/util/text.hpp"
#include "reader/vtk/field_arrays.hpp"
#include "reader/vtk/reader_internals.hpp"

using namespace wavepatch;
using namespace wavepatch::detail;
using namespace wavepatch::vtkio;
using Pipeline = vtkStreamingDemandDrivenPipeline;

namespace {

bool same_contents(const ParticleLoader& a, const ParticleLoader& b) {
  return a.set.info().name == b.set.info().name && a.fill_as_nan == b.fill_as_nan &&
         std::ranges::equal(a.fields, b.fields, {}, &FieldInfo::name, &FieldInfo::name);
}

}  // namespace

void vtkWavePatchReader::DescribePieces(vtkInformation* output) {
  output->Remove(Pipeline::WHOLE_EXTENT());
  output->Remove(Pipeline::UPDATE_EXTENT());
  output->Remove(CAN_PRODUCE_SUB_EXTENT());
  output->Set(CAN_HANDLE_PIECE_REQUEST(), 1);
}

/// A step may lack the set, as before particles are injected; there are then none.
void vtkWavePatchReader::SelectParticles(const Step& step) {
  Internals& state = *this->State;
  state.loader.reset();
  state.progressive.grid.reset();
  state.particles.reset();
  if (std::ranges::count(step.info().particles, state.set_name, &ParticleSetInfo::name) == 0) {
    if (this->ParticleSetNames->LookupValue(state.set_name) >= 0) return;
    fail(ErrorKind::not_found, "step ", step.info().step, " has no particle set ",
         quote(state.set_name), "; its sets: ", list_names(step.info().particles));
  }
  state.particles = ParticleLoader{step.particles(state.set_name), {}, this->FillAsNaN};
  const ParticleSetInfo& set = state.particles->set.info();
  this->ListArrays(set);
  for (const FieldInfo& field : set.fields) {
    if (field.name == kPosition || is_mask(field) ||
        this->ParticleArrays->ArrayIsEnabled(field.name.c_str()) != 0) {
      state.particles->fields.push_back(field);
    }
  }
}

void vtkWavePatchReader::ReadParticles(vtkInformation* output) {
  Internals& state = *this->State;
  vtkPolyData* data = vtkPolyData::GetData(output);
  const int piece = Pipeline::GetUpdatePiece(output);
  const int pieces = std::max(Pipeline::GetUpdateNumberOfPieces(output), 1);
  state.timeline->dataset().set_cache_bytes(0);
  state.uniform.bytes = 0;
  state.uniform.fraction.reset();
  if (!state.particles || !this->Progressive) state.progressive.particles.reset();

  if (!state.particles) {
    data->Initialize();
  } else if (this->Progressive) {
    this->UpdateFocus();
    if (!state.is_showing_selection() ||
        !same_contents(state.progressive.particles->loader(), *state.particles)) {
      state.progressive.particles.emplace(*state.particles, state.progressive.focus);
      state.progressive.begin(state.step);
    }
    state.progressive.produce(*state.progressive.particles, data, piece, pieces);
  } else {
    const ParticleLoader& loader = *state.particles;
    const ParticleRange range = loader.set.fraction(this->Fraction);
    // They are read first, and then copied.
    const double needed = 2 * static_cast<double>(range.end) * loader.particle_bytes() / pieces;
    if (needed > free_memory()) {
      fail(ErrorKind::out_of_memory, range.end, " particles need ", byte_size(needed),
           " of memory on each rank, and ", byte_size(free_memory()),
           " are available; choose a smaller Fraction or fewer arrays, or use more ranks");
    }
    loader.convert(loader.set.read(loader.query(range, piece, pieces)), data);
    state.uniform.bytes = static_cast<double>(data->GetNumberOfPoints()) * loader.particle_bytes();
    state.uniform.fraction = this->Fraction;
  }
  data->GetInformation()->Set(vtkDataObject::DATA_TIME_STEP(), state.time);
}
