#pragma once

#include "cli/parsing.hpp"
#include "wavepatch/convert/request_builder.hpp"
#include "wavepatch/measure/input.hpp"

namespace wavepatch::cli {

/// What sweep and compare share: inputs as `convert` takes them, and a choice of fields and steps.
class MeasuringCommand {
 public:
  using Work = std::function<void(const std::vector<measure::Input>&, const measure::Selection&)>;

  /// Adds the options that both have.
  explicit MeasuringCommand(CLI::App& command);

  /// Adds an option of `convert`.
  void borrow_option(const std::string& name, const std::string& help = {});
  [[nodiscard]] std::string input_help() const { return builder_.input_help(); }
  [[nodiscard]] convert::Request request() const { return builder_.request({}, {}); }

  /// Opens each group of paths as an input, and shows the progress of the work.
  void run(const std::vector<std::vector<std::string>>& groups, const char* activity,
           const Work& work) const;

 private:
  CLI::App& command_;
  convert::RequestBuilder builder_{false};
};

/// Under a launcher, the other ranks wait for the first. Collective.
void on_first_rank(const CommunicatorPtr& communicator, const std::function<void()>& work);

}  // namespace wavepatch::cli
