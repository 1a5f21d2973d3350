#pragma once

#include "convert/hdf5/openpmd_records.hpp"

namespace wavepatch::convert {

/// The particle species in a group of an openPMD file, with their records in SI.
class OpenPmdSpecies {
 public:
  /// Offers as variables what is not in a set: the patches, and a species without a position.
  OpenPmdSpecies(std::string group, double time_unit, ArrayStep& step);

  /// Adds the sets that the request selects, after the step is finished.
  void add_sets(const ArrayStep& step, StepContent& content) const;

 private:
  std::string group_;
  double time_unit_;
  /// Those that become sets.
  std::vector<ParticleSetInfo> sets_;
};

}  // namespace wavepatch::convert
