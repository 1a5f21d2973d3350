#include "vtkWavePatchExtraction.h"

#include <vtkMultiProcessController.h>
#include <vtkObjectFactory.h>

#include <csignal>
#include <tuple>

#include <nlohmann/json.hpp>
#include "wavepatch/convert/console.hpp"
#include "wavepatch/convert/request_builder.hpp"
#include "wavepatch/vtk_step/communicator.hpp"

using namespace wavepatch;

vtkStandardNewMacro(vtkWavePatchExtraction);

const char* vtkWavePatchExtraction::GetUsage() {
  const convert::RequestBuilder builder(true);
  nlohmann::json json{{"input", builder.input_help()}, {"output", builder.output_help()}};
  for (const convert::RequestBuilder::Entry& entry : builder.entries()) {
    json["options"].push_back({{"name", entry.option.name},
                               {"value", entry.option.value},
                               {"help", entry.option.help},
                               {"group", entry.group}});
  }
  this->Usage = json.dump();
  return this->Usage.c_str();
}

void vtkWavePatchExtraction::Run() {
  const std::vector<std::string>& given = this->Arguments;
  std::vector<const char*> words;
  words.reserve(given.size());
  for (const std::string& word : given) words.push_back(word.c_str());
  this->ExitStatus = 1;
  try {
    const CommunicatorPtr communicator =
        vtkio::communicator_of(vtkMultiProcessController::GetGlobalController());
    this->ExitStatus = convert::exit_status_of(words, communicator, [&](bool /*speak*/) {
      convert::RequestBuilder builder(true);
      for (std::size_t i = 2; i < given.size(); i += 2) builder.set(given[i], given.at(i + 1));
      convert::run_and_report(communicator, builder.request(given.at(0), given.at(1)));
    });
  } catch (const std::exception& error) {
    vtkErrorMacro(<< error.what());
  }
  // When one rank exits with a failure, the launcher ends the slower ones. ParaView's handler would
  // bury the message under their stack traces.
  if (this->ExitStatus != 0) std::ignore = std::signal(SIGTERM, SIG_DFL);
}
