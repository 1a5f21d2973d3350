#pragma once

#include "catalyst/recording/contents.hpp"
#include "catalyst/recording/numbering.hpp"
#include "catalyst/recording/settings.hpp"
#include "wavepatch/adapt/step_builder.hpp"

namespace wavepatch::in_situ {

enum class Severity { warning, error };
using Report = std::function<void(Severity, const std::string&)>;

/// Prints to standard error.
void print_report(Severity severity, const std::string& message);

/// One call's data for one channel. All but `collect` are the same on every rank.
struct Frame {
  std::string channel;
  Clock clock;
  adapt::Collect collect;
  /// The simulation's clock, where a channel may have one of its own.
  Clock simulation{};
  /// The channel gives a cycle or a time itself, which may stand still while the simulation goes
  /// on.
  bool has_own_clock = false;
  /// Written whatever its number, unless its channel is switched off.
  bool forced = false;
};

/// Appends a simulation's steps to a dataset per channel. A step that fails is reported, once for
/// each cause, and the next one is tried. Only a channel's first step may rewind its dataset.
/// The constructor, record() and finish() are collective.
class Recorder {
 public:
  /// `communicator` is copied. Only rank 0 reports.
  Recorder(const CommunicatorPtr& communicator, Settings settings, Report report = print_report);

  [[nodiscard]] const Settings& settings() const { return settings_; }
  [[nodiscard]] const CommunicatorPtr& communicator() const { return communicator_; }
  /// Kept for the whole run, so that a step that is skipped copies no communicator.
  [[nodiscard]] const detail::Ranks& ranks() const;
  [[nodiscard]] bool is_due(const std::string& channel, std::int64_t step, bool forced) const;
  [[nodiscard]] const ChannelSettings& settings_of(const std::string& channel) const;

  /// Writes the frames that are due. False if a step of a strict channel has failed.
  bool record(const std::vector<Frame>& frames);
  /// Waits for steps that are under way, says how many were lost, and closes the datasets. False as
  /// above. Only another finish() may follow.
  bool finish();

  /// Why the last step that failed did so.
  [[nodiscard]] const std::string& last_error() const { return last_error_; }

  /// Unless it has been said before.
  void say(Severity severity, const std::string& message);

 private:
  struct WrittenStep {
    std::int64_t number = 0;
    /// Empty for a step without a cycle, which cannot come again.
    Contents contents;
  };

  /// Calls that had a mesh but none of the chosen fields, which another call may still bring.
  struct AwaitedStep {
    Moment moment;
    Attributes attributes;
  };

  struct Channel {
    std::optional<Writer> writer;
    adapt::StepBuilder builder;
    Numbering numbering;
    /// This run's last, and the one before it, in case an asynchronous step turns out to fail.
    std::optional<WrittenStep> last;
    std::optional<WrittenStep> before_last;
    std::optional<AwaitedStep> awaited;
    /// Some call's input has been read.
    bool was_read = false;
    /// Some call that was not due had an earlier call's cycle, at a later time.
    bool skipped_a_repeat = false;
    std::int64_t frames = 0;
    std::int64_t tried = 0;
    std::int64_t lost = 0;
    std::set<std::string> causes;
  };

  bool write(const Frame& frame, const Moment& moment, Channel& channel);
  void store(const Frame& frame, Moment moment, Channel& channel);
  /// The moment of a run's first step, such that it takes the place of no earlier step.
  Moment after_earlier_runs(const Frame& frame, const Moment& moment, Channel& channel);
  /// Fails the step that is awaited, if there is one. False as for attempt().
  bool stop_waiting(const std::string& name, Channel& channel);
  /// For a call with the number of the step that the run has just written.
  void store_again(const std::string& name, const OutputStep& step, Contents contents,
                   Channel& channel);
  void append(const std::string& name, const OutputStep& step, Contents contents, Channel& channel);
  void report_unstorable(const std::string& name, const Channel& channel);
  void open(const std::string& name, Channel& channel);
  /// Reports what `work` throws. False if it did, in a strict channel.
  bool attempt(const std::string& name, const std::string& consequence,
               const std::function<void()>& work);
  void warn_of_unused_names();
  /// False if a strict channel's settings name a field that the run never had.
  bool check_field_names();
  void warn(const std::string& name, const std::string& text);

  CommunicatorPtr communicator_;
  detail::Ranks ranks_;
  bool speaks_ = true;
  Settings settings_;
  Report report_;
  mutable std::map<std::string, ChannelSettings> resolved_;
  std::map<std::string, Channel> channels_;
  std::set<std::string> said_;
  std::set<std::string> names_seen_{adapt::kGhostArray};
  std::string last_error_;
};

}  // namespace wavepatch::in_situ
