// Sends the legacy pipeline a grid and particles. Particle i is at (i / 7, 2 i, step), with id i
// and mass i / 3. Rank 0 of several has none, and in step 1 no rank has.
#include <mpi.h>
#include <vtkCPDataDescription.h>
#include <vtkCPInputDataDescription.h>
#include <vtkCPProcessor.h>
#include <vtkCPWavePatchPipeline.h>
#include <vtkDoubleArray.h>
#include <vtkIdTypeArray.h>
#include <vtkImageData.h>
#include <vtkPointData.h>
#include <vtkPolyData.h>

namespace {

void fill(vtkPolyData* particles, int step, int first, int stride) {
  vtkNew<vtkPoints> points;
  vtkNew<vtkIdTypeArray> ids;
  vtkNew<vtkDoubleArray> masses;
  points->SetDataTypeToDouble();
  ids->SetName("id");
  masses->SetName("mass");
  for (int i = first; i < 1000; i += stride) {
    points->InsertNextPoint(i / 7.0, 2 * i, step);
    ids->InsertNextValue(i);
    masses->InsertNextValue(i / 3.0);
  }
  particles->SetPoints(points);
  particles->GetPointData()->AddArray(ids);
  particles->GetPointData()->AddArray(masses);
}

bool run(int rank, int ranks) {
  vtkNew<vtkCPProcessor> processor;
  processor->Initialize();
  vtkNew<vtkCPWavePatchPipeline> pipeline;
  pipeline->SetOption("tolerance", "0.5");
  pipeline->SetOption("channel/grid/every", "2");
  processor->AddPipeline(pipeline);
  bool good = true;
  for (int step = 0; step < 3; ++step) {
    vtkNew<vtkCPDataDescription> description;
    description->AddInput("grid");
    description->AddInput("dust");
    description->SetTimeData(step / 2.0, step);
    good = processor->RequestDataDescription(description) != 0 && good;
    good = description->GetIfGridIsNecessary("grid") == (step != 1) && good;
    vtkNew<vtkImageData> image;
    image->SetDimensions(2, 3, 4);
    image->AllocateScalars(VTK_FLOAT, 1);
    image->GetPointData()->GetScalars()->Fill(step);
    if (rank == 0) description->GetInputDescriptionByName("grid")->SetGrid(image);
    vtkNew<vtkPolyData> particles;
    if (step != 1 && ranks == 1) fill(particles, step, 0, 1);
    if (step != 1 && rank > 0) fill(particles, step, rank - 1, ranks - 1);
    description->GetInputDescriptionByName("dust")->SetGrid(particles);
    good = processor->CoProcess(description) != 0 && good;
  }
  processor->Finalize();
  return good;
}

}  // namespace

int main(int argc, char** argv) {
  int rank = 0;
  int ranks = 0;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  const bool good = run(rank, ranks);
  MPI_Finalize();
  return good ? 0 : 1;
}
