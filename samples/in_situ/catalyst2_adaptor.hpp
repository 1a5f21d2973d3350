#pragma once

#include "simulation.hpp"

/// An ordinary Catalyst 2 adaptor, which knows nothing of wavepatch. Calls return false on failure.
class Catalyst2Adaptor {
 public:
  static bool initialize();
  bool execute(const GrayScott& solver, std::int64_t iteration,
               const std::string& channel = "grid");
  static bool finalize();

 private:
  std::vector<std::uint8_t> ghosts_;
};
