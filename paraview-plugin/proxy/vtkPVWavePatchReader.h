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
 * files, know nothing of that. Texts are the JSON of messages.hpp.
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
  /// Lets go of the side outputs that Route() has not named since the last call.
  void EndRoutes();
  /// Where points or cells are in the input of a representation.
  const char* Locate(vtkObject* representation, const char* picked, bool are_cells);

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
