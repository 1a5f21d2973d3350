// Sends the legacy pipeline a vtkOverlappingAMR of three boxes, which are dealt to the ranks. Each
// cell holds the number of its box.
#include <mpi.h>
#include <vtkAMRBox.h>
#include <vtkCPDataDescription.h>
#include <vtkCPInputDataDescription.h>
#include <vtkCPProcessor.h>
#include <vtkCPWavePatchPipeline.h>
#include <vtkCellData.h>
#include <vtkDoubleArray.h>
#include <vtkOverlappingAMR.h>
#include <vtkUniformGrid.h>

#include <array>

namespace {

void fill_mesh(vtkOverlappingAMR* mesh, int rank, int ranks) {
  const std::array counts{2, 1};
  const std::array origin{0.0, 0.0, 0.0};
  mesh->Initialize(2, counts.data());
  mesh->SetOrigin(origin.data());
  mesh->SetGridDescription(VTK_XYZ_GRID);
  for (int box = 0; box < 3; ++box) {
    const int level = box / 2;
    const int first = box == 0 ? 0 : 4;
    const double size = level == 0 ? 1 : 0.5;
    mesh->SetSpacing(level, std::array{size, size, size}.data());
    mesh->SetAMRBox(level, box % 2, vtkAMRBox(first, 0, 0, first + 3, 3, 3));
    if (box % ranks != rank) continue;
    vtkNew<vtkUniformGrid> grid;
    grid->SetOrigin(first * size, 0, 0);
    grid->SetSpacing(size, size, size);
    grid->SetDimensions(5, 5, 5);
    vtkNew<vtkDoubleArray> numbers;
    numbers->SetName("box");
    numbers->SetNumberOfValues(64);
    numbers->Fill(box);
    grid->GetCellData()->AddArray(numbers);
    mesh->SetDataSet(level, box % 2, grid);
  }
}

bool send_mesh(int rank, int ranks) {
  vtkNew<vtkCPProcessor> processor;
  processor->Initialize();
  processor->AddPipeline(vtkNew<vtkCPWavePatchPipeline>());
  vtkNew<vtkCPDataDescription> description;
  description->AddInput("gas");
  description->SetTimeData(0, 0);
  processor->RequestDataDescription(description);
  vtkNew<vtkOverlappingAMR> mesh;
  fill_mesh(mesh, rank, ranks);
  description->GetInputDescriptionByName("gas")->SetGrid(mesh);
  const bool good = processor->CoProcess(description) != 0;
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
  const bool good = send_mesh(rank, ranks);
  MPI_Finalize();
  return good ? 0 : 1;
}
