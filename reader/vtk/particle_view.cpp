#include "reader/vtk/particle_view.hpp"

#include <vtkCellArray.h>
#include <vtkCellData.h>
#include <vtkNew.h>
#include <vtkPoints.h>
#include <vtkUnsignedCharArray.h>

#include <numeric>

#include "reader/particles/slice_plan.hpp"
#include "reader/vtk/field_arrays.hpp"

namespace wavepatch::vtkio {
namespace {

using namespace detail;

void set_points(const ParticleColumn& positions, std::int64_t count, vtkPolyData* output) {
  FieldInfo in_space;
  in_space.name = kPosition;
  in_space.type = positions.type;
  in_space.components = 3;
  const vtkSmartPointer<vtkDataArray> array = make_array(in_space, count);
  auto* out = static_cast<std::byte*>(array->GetVoidPointer(0));
  const std::size_t width = size_of(positions.type);
  if (positions.components == 3) {
    std::ranges::copy(positions.bytes, out);
  } else {
    for (std::int64_t i = 0; i < count; ++i) {
      out = std::fill_n(std::copy_n(&positions.bytes[2 * width * i], 2 * width, out), width,
                        std::byte{0});
    }
  }
  const vtkNew<vtkPoints> points;
  points->SetData(array);
  output->SetPoints(points);
}

template <class Array>
void set_vertices(std::int64_t count, vtkPolyData* output) {
  std::array<vtkNew<Array>, 2> numbers;
  for (const int i : {0, 1}) {
    if (!numbers[i]->SetNumberOfValues(count + i)) throw std::bad_alloc();
    std::iota(numbers[i]->GetPointer(0), numbers[i]->GetPointer(count + i), 0);
  }
  const vtkNew<vtkCellArray> vertices;
  vertices->SetData(numbers[1].Get(), numbers[0].Get());
  output->SetVerts(vertices);
}

/// VTK draws a vertex unless the cell itself is hidden.
void hide_vertices(const ParticleColumn& mask, std::int64_t count, vtkPolyData* output) {
  const vtkNew<vtkUnsignedCharArray> flags;
  flags->SetName(vtkDataSetAttributes::GhostArrayName());
  if (!flags->SetNumberOfValues(count)) throw std::bad_alloc();
  for (std::int64_t i = 0; i < count; ++i) {
    const bool hidden = (static_cast<int>(mask.bytes[i]) & vtkDataSetAttributes::HIDDENPOINT) != 0;
    flags->SetValue(i, hidden ? vtkDataSetAttributes::HIDDENCELL : 0);
  }
  output->GetCellData()->AddArray(flags);
}

}  // namespace

double ParticleLoader::particle_bytes() const {
  std::size_t sum = 2 * sizeof(std::int32_t);
  for (const FieldInfo& field : fields) sum += field.components * size_of(field.type);
  return static_cast<double>(sum);
}

ParticleQuery ParticleLoader::query(ParticleRange range, int piece, int pieces) const {
  ParticleQuery query{.range = range, .part = piece, .parts = pieces};
  for (const FieldInfo& field : fields) query.fields.push_back(field.name);
  return query;
}

void ParticleLoader::convert(const Particles& particles, vtkPolyData* output) const {
  output->Initialize();
  for (std::size_t f = 0; f < fields.size(); ++f) {
    add_bound_and_fill(output, fields[f], 0);
    if (f == 0) {
      set_points(particles.columns[0], particles.count, output);
      continue;
    }
    vtkDataArray* array = add_array(output, fields[f], particles.count);
    std::ranges::copy(particles.columns[f].bytes,
                      static_cast<std::byte*>(array->GetVoidPointer(0)));
    if (fill_as_nan) replace_fill(array, fields[f]);
    if (is_mask(fields[f])) hide_vertices(particles.columns[f], particles.count, output);
  }
  if (particles.count < INT32_MAX) return set_vertices<vtkTypeInt32Array>(particles.count, output);
  set_vertices<vtkTypeInt64Array>(particles.count, output);
}

ParticleView::ParticleView(ParticleLoader loader, const Focus& focus)
    : loader_(std::move(loader)), state_(first_picture(loader_.set.info(), focus)) {}

bool ParticleView::refine(const Focus& focus, const std::vector<ValueFilter>& filters) {
  const ParticleDetail before = state_.detail;
  state_ = next_pass(StoredParticles::of(loader_.set), focus, filters, before);
  const ParticleDetail& now = state_.detail;
  return now.fine != before.fine || now.coarse != before.coarse ||
         (now.fine > now.coarse && now.focused != before.focused);
}

void ParticleView::produce(vtkPolyData* output, int piece, int pieces) {
  const ParticleDetail& wanted = state_.detail;
  const bool goes_on = loaded_ && loaded_piece_ == std::pair(piece, pieces) &&
                       loaded_->coarse == wanted.coarse && loaded_->fine <= wanted.fine &&
                       (loaded_->fine == loaded_->coarse || loaded_->focused == wanted.focused);
  if (!goes_on) {
    loaded_.reset();
    particles_ = {};
    loader_.set.read(loader_.query({0, wanted.coarse}, piece, pieces), particles_);
    loaded_ = {wanted.coarse, wanted.coarse};
    loaded_piece_ = {piece, pieces};
  }
  const StoredParticles& stored = StoredParticles::of(loader_.set);
  std::vector<FileSlices> plan =
      plan_slices(stored, loader_.query({loaded_->fine, wanted.fine}, piece, pieces), {});
  for (FileSlices& file : plan) {
    const std::vector<bool>& focused = wanted.focused[file.file];
    for (std::size_t leaf = 0; leaf < file.slices.size(); ++leaf) {
      if (focused.empty() || !focused[leaf]) file.slices[leaf] = {};
    }
  }
  read_slices(stored, plan, {}, particles_);
  loaded_ = wanted;

  loader_.convert(particles_, output);
  for (std::size_t f = 1; f < loader_.fields.size(); ++f) {
    declare_ranges(array_of(output, loader_.fields[f]), loader_.fields[f]);
  }
}

double ParticleView::bytes() const {
  return 2 * static_cast<double>(particles_.count) * loader_.particle_bytes();
}

}  // namespace wavepatch::vtkio
