#pragma once

#include "wavepatch/adapt/step_builder.hpp"

// What ParaView's Save Data and `convert` do with VTK's data.
namespace wavepatch::adapt {

/// The properties of a writer in ParaView.
struct SaveProperties {
  bool append = false;
  bool overwrite = false;
  bool allow_gaps = false;
  std::vector<std::string> fields{};
  std::map<std::string, std::string> options{};
  /// By field and option.
  std::map<std::string, std::map<std::string, std::string>> field_options{};

  /// Throws for an option that is not valid.
  [[nodiscard]] StepRequest request() const;
};

/// The text of an option that a property gives as a number.
std::string option_text(double value);

/// A proxy's XML, with the writer's options as properties in the place of markers such as
/// @COMMON_OPTIONS@, each on a line of its own.
std::string with_option_properties(const std::string& xml);

/// The step that the ranks' pieces make. Collective. Throws if it would lack something that the
/// request asks for.
OutputStep build_step(const detail::Ranks& ranks, StepBuilder& builder, const Collect& collect,
                      const StepRequest& request, std::optional<std::int64_t> last_written);

}  // namespace wavepatch::adapt
