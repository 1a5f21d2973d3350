#pragma once

#include "measure/contents/mesh.hpp"
#include "wavepatch/measure/input.hpp"

// One form for the steps of every input.
namespace wavepatch::measure {

struct Contents {
  /// Nothing if the input does not say.
  std::optional<double> time;
  /// The step's, and those of the whole input.
  Attributes attributes;
  std::vector<Mesh> meshes;
};

/// The contents can be read only during the call.
void visit_step(const Input& input, std::size_t index,
                const std::function<void(const Contents&)>& visit);

/// They point into the step.
std::vector<Mesh> meshes_of(const OutputStep& step);
std::vector<Mesh> meshes_of(const Step& step);

}  // namespace wavepatch::measure
