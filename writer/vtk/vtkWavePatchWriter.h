#ifndef vtkWavePatchWriter_h
#define vtkWavePatchWriter_h

#include <vtkMultiProcessController.h>
#include <vtkSmartPointer.h>
#include <vtkWriter.h>

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "vtkWavePatchWriterModule.h"

/**
 * @class vtkWavePatchWriter
 * @brief Writes images, rectilinear grids, particles and collections of them as a dataset.
 *
 * Pieces of one grid are joined, without their ghost layers; other blocks become named grids.
 * Write() is collective over the controller's ranks, and fails on all of them or on none.
 */
class VTKWAVEPATCHWRITER_EXPORT vtkWavePatchWriter : public vtkWriter {
 public:
  static vtkWavePatchWriter* New();
  vtkTypeMacro(vtkWavePatchWriter, vtkWriter);
  void PrintSelf(ostream& os, vtkIndent indent) override;
  vtkWavePatchWriter(const vtkWavePatchWriter&) = delete;
  void operator=(const vtkWavePatchWriter&) = delete;

  /// The dataset's directory.
  void SetFileName(const char* path);
  const char* GetFileName() { return this->FileName.c_str(); }

  /// A dataset that exists is an error unless one of these is on.
  vtkSetMacro(Append, bool);
  vtkGetMacro(Append, bool);
  vtkSetMacro(Overwrite, bool);
  vtkGetMacro(Overwrite, bool);

  /// Writes every time step of the input instead of the current one.
  vtkSetMacro(WriteTimeSteps, bool);
  vtkGetMacro(WriteTimeSteps, bool);
  /// The number of the first step that is written; -1 follows the dataset's last.
  vtkSetMacro(Step, vtkTypeInt64);
  vtkGetMacro(Step, vtkTypeInt64);
  /// Samples that no piece has read as the fill value instead of being an error.
  vtkSetMacro(AllowGaps, bool);
  vtkGetMacro(AllowGaps, bool);

  /// Sets one of wavepatch::NamedOption::all(), such as "tolerance". Write() checks name and value.
  void SetOption(const char* name, const char* value);
  void SetNumberOption(const char* name, double value);
  /// Adds a number to a list, such as the edges of "patch".
  void AddToOption(const char* name, double value);
  void ClearOption(const char* name);

  /// Gives one field its own option, such as "tolerance", "fill" or "codec".
  void SetFieldOption(const char* field, const char* name, const char* value);
  void ClearFieldOptions();
  /// For the particles' field "position", to which the general tolerances do not apply.
  vtkSetMacro(PositionTolerance, double);
  vtkGetMacro(PositionTolerance, double);

  /// Chooses an array to write. With none chosen, all are written.
  void AddField(const char* name);
  void ClearFields();

  /// The global controller by default. With none, one process writes and MPI need not be running.
  vtkSetSmartPointerMacro(Controller, vtkMultiProcessController);

  /// Returns 1 on success.
  int Write() override;
  /// Why the last write failed, the same on every rank; empty if it did not.
  const char* GetErrorMessage() { return this->ErrorMessage.c_str(); }

  vtkTypeBool ProcessRequest(vtkInformation* request, vtkInformationVector** inputs,
                             vtkInformationVector* outputs) override;

 protected:
  vtkWavePatchWriter();
  ~vtkWavePatchWriter() override;

  int FillInputPortInformation(int port, vtkInformation* info) override;
  void WriteData() override;

  /// Collective. Throws on every rank or on none, or sets ErrorMessage to what it has reported.
  virtual void WriteSteps(bool update_input);
  void UpdateInput(std::optional<double> time);
  std::map<std::string, std::map<std::string, std::string>> GetAllFieldOptions() const;

  std::map<std::string, std::string> Options;
  std::vector<std::string> Fields;
  vtkSmartPointer<vtkMultiProcessController> Controller;
  std::string ErrorMessage;

 private:
  class InputSteps;

  bool Attempt(bool update_input);

  std::string FileName;
  bool Append = false;
  bool Overwrite = false;
  bool WriteTimeSteps = false;
  vtkTypeInt64 Step = -1;
  bool AllowGaps = false;
  std::map<std::string, std::map<std::string, std::string>> FieldOptions;
  double PositionTolerance = 0;
  bool Writing = false;
  std::optional<double> RequestedTime;
};

#endif
