#pragma once

#include <vtkCPProcessor.h>
#include <vtkNew.h>

#include "simulation.hpp"

/// An ordinary adaptor for legacy Catalyst, with one input. Calls return false on failure.
class LegacyAdaptor {
 public:
  LegacyAdaptor() { processor->Initialize(); }

  bool add_script(const std::string& path);
  bool execute(const GrayScott& solver, int size, std::int64_t iteration);

  vtkNew<vtkCPProcessor> processor;

 private:
  std::vector<std::uint8_t> ghosts_;
};
