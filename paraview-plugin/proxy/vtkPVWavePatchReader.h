#ifndef vtkPVWavePatchReader_h
#define vtkPVWavePatchReader_h

#include <memory>

#include "vtkWavePatchProxiesModule.h"
#include "vtkWavePatchReader.h"

/**
 * @class vtkPVWavePatchReader
 * @brief The reader as ParaView's server has it, with the calls that its proxy makes.
 *
 * ParaView connects every consumer to the reader's one output. Route() moves a consumer's input to
 * a side output that meets its need, and back. The proxies, and so the pipeline browser and state
 * files, know nothing of that. Texts are those of wavepatch/proxy/messages.hpp.
 */
class VTKWAVEPATCHPROXIES_EXPORT vtkPVWavePatchReader : public vtkWavePatchReader {
 public:
  static vtkPVWavePatchReader* New();
  vtkTypeMacro(vtkPVWavePatchReader, vtkWavePatchReader);
  vtkPVWavePatchReader(const vtkPVWavePatchReader&) = delete;
  void operator=(const vtkPVWavePatchReader&) = delete;

  void SetScene(const char* text);
  /// Both objects are vtkSIProxy: the reader's own, and the consumer's.
  void Route(vtkObject* own, vtkObject* consumer, int port, const char* need);
  /// Lets go of the side outputs that Route() has not named since the last call. The others
  /// take the time that its own was last asked for.
  void EndRoutes(vtkObject* own);
  void SetRequestedTime(vtkObject* own, double time);
  /// Takes the vtkSIProxy of a filter.
  void DropOutputs(vtkObject* filter);
  /// Where a point or cell is in the input of a representation, as locate_picked() gives it.
  double* Locate(vtkObject* representation, int block, int process, vtkIdType id, bool is_cell)
      VTK_SIZEHINT(5);

 protected:
  vtkPVWavePatchReader();
  ~vtkPVWavePatchReader() override;

 private:
  struct Routes;

  /// Null if the reader's own output meets the need.
  vtkAlgorithmOutput* GetOutputFor(const char* text);
  bool Reconnect(vtkAlgorithm* consumer, int port, vtkAlgorithmOutput* output);

  std::unique_ptr<Routes> Routing;
};

#endif
