#pragma once

#include "wavepatch/pipeline/reader.hpp"

// What the proxy on the client tells the reader on the server, as text.
namespace wavepatch::pv {

std::string to_text(const vtkio::Need& need);
std::string to_text(const vtkio::Scene& scene);

vtkio::Need parse_need(const std::string& text);
vtkio::Scene parse_scene(const std::string& text);

}  // namespace wavepatch::pv
