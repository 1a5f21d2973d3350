#include "catalyst/recording/recorder.hpp"

#include <cstdio>

#include "catalyst/recording/relaunch.hpp"
#include "wavepatch/mpi.hpp"
#include "wavepatch/steps.hpp"
#include "wavepatch/support/float_environment.hpp"

namespace wavepatch::in_situ {

using namespace detail;

namespace {

/// As Writer::add_to_last_step() does, it numbers a name that has another value already.
void add_attributes(const Attributes& added, Attributes& to) {
  for (const auto& [name, value] : added) {
    std::string key = name;
    for (int copy = 2; to.emplace(key, value).first->second != value; ++copy) {
      key = concat(name, " (", copy, ')');
    }
  }
}

std::string consequence_for(const Moment& moment) {
  return concat(moment.step ? concat("step ", *moment.step) : "a step", " was not written: ");
}

[[noreturn]] void reject_lack_of_fields(const std::string& channel,
                                        const adapt::StepRequest& request) {
  reject("the input has ", request.fields.empty() ? "no fields" : "none of the chosen fields",
         channel.empty() ? "" : "; to leave it out, set the channel's every to 0");
}

}  // namespace

void print_report(Severity severity, const std::string& message) {
  std::fprintf(stderr, "wavepatch %s: %s\n", severity == Severity::error ? "error" : "warning",
               message.c_str());
}

Recorder::Recorder(const CommunicatorPtr& communicator, Settings settings, Report report)
    : settings_(std::move(settings)), report_(std::move(report)) {
  settings_.check();
  if (!communicator) return;
  communicator_ = communicator->duplicate();
  Ranks::with(communicator_, [&](const Ranks& ranks) { ranks_ = ranks.duplicate(); });
  speaks_ = ranks_.rank() == 0;
}

const Ranks& Recorder::ranks() const {
  if (communicator_ == nullptr) return ranks_;
  if (!mpi_is_running()) reject("MPI has been finalised");
  return ranks_;
}

const ChannelSettings& Recorder::settings_of(const std::string& channel) const {
  if (!resolved_.contains(channel)) resolved_.emplace(channel, settings_.of_channel(channel));
  return resolved_.at(channel);
}

bool Recorder::is_due(const std::string& channel, std::int64_t step, bool forced) const {
  const std::int64_t every = settings_of(channel).every;
  return every > 0 && (forced || step % every == 0);
}

bool Recorder::record(const std::vector<Frame>& frames) {
  const DefaultFloatEnvironment environment;
  if (communicator_ != nullptr) require_thread_may_call_mpi();
  for (const Frame& frame : frames) channels_[frame.channel];
  bool good = true;
  for (const Frame& frame : frames) {
    Channel& channel = channels_[frame.channel];
    const Moment moment = channel.numbering.next(frame.clock, frame.simulation);
    if (channel.awaited && channel.awaited->moment != moment) {
      good = stop_waiting(frame.channel, channel) && good;
    }
    if (is_due(frame.channel, moment.cycle.value_or(channel.frames++), frame.forced)) {
      good = write(frame, moment, channel) && good;
    } else if (moment.step != moment.cycle) {
      channel.skipped_a_repeat = true;
    }
  }
  warn_of_unused_names();
  return good;
}

bool Recorder::write(const Frame& frame, const Moment& moment, Channel& channel) {
  // On its own, so that the failure of the previous step does not cost this one too.
  const std::int64_t lost = channel.lost;
  const bool previous =
      !channel.writer || attempt(frame.channel, {}, [&] { channel.writer->wait(); });
  if (channel.lost > lost) channel.last = channel.before_last;
  if (!channel.awaited) ++channel.tried;
  const bool current =
      attempt(frame.channel, consequence_for(moment), [&] { store(frame, moment, channel); });
  channel.builder.release();

  for (const std::string& warning : channel.builder.warnings()) warn(frame.channel, warning);
  return previous && current;
}

void Recorder::store(const Frame& frame, Moment moment, Channel& channel) {
  adapt::StepBuilder& builder = channel.builder;
  adapt::StepRequest request = settings_of(frame.channel).request;
  builder.take(ranks(), frame.collect, request);
  channel.was_read = true;
  names_seen_.merge(builder.sent_names());
  report_unstorable(frame.channel, channel);
  // As before a simulation has made its first points.
  if (builder.is_empty() && !builder.has_own_attributes()) return;
  const bool comes_again = channel.last && channel.last->number == moment.step;
  const bool has_data = builder.has_wanted_arrays(request);
  if (!has_data && !comes_again && (!builder.is_empty() || channel.awaited)) {
    // Without a cycle a call is a whole step, and so it is for an extractor, which has no channel.
    if (!moment.step || frame.channel.empty()) reject_lack_of_fields(frame.channel, request);
    if (!channel.awaited) channel.awaited = AwaitedStep{moment, {}};
    return add_attributes(builder.attributes(), channel.awaited->attributes);
  }
  const std::optional<AwaitedStep> awaited = std::exchange(channel.awaited, std::nullopt);

  open(frame.channel, channel);
  if (!channel.last) moment = after_earlier_runs(frame, moment, channel);
  request.step = moment.step;
  request.time = moment.time;
  OutputStep step;
  ranks().all_do([&] {
    step = has_data ? builder.build(request, channel.writer->last_step())
                    : builder.build_without_data(request, channel.writer->last_step());
  });
  if (awaited) add_attributes(awaited->attributes, step.attributes);
  Contents contents = moment.step ? contents_of(ranks(), step, frame.has_own_clock) : Contents();
  add_cycles(moment, frame.clock, frame.simulation, step.attributes);
  if (comes_again) return store_again(frame.channel, step, std::move(contents), channel);
  if (moment.stands_still && channel.last) {
    const Changes changes = changes_between(channel.last->contents, contents);
    if (!changes.brings_more && !changes.lacks_some) return;
  }
  append(frame.channel, step, std::move(contents), channel);
}

Moment Recorder::after_earlier_runs(const Frame& frame, const Moment& moment, Channel& channel) {
  const ChannelSettings& settings = settings_of(frame.channel);
  // The other kinds of repeat go by the simulation's cycle, as their users have asked.
  const bool applies = settings.write.repeat == Repeat::rewind || frame.has_own_clock;
  if (!applies || !moment.step || channel.writer->last_step() < moment.step) return moment;
  const auto earlier = last_step_before(ranks(), settings.dataset, moment, frame.simulation);
  return earlier ? channel.numbering.follow(earlier->number, earlier->time) : moment;
}

bool Recorder::stop_waiting(const std::string& name, Channel& channel) {
  const std::optional<AwaitedStep> awaited = std::exchange(channel.awaited, std::nullopt);
  return !awaited || attempt(name, consequence_for(awaited->moment),
                             [&] { reject_lack_of_fields(name, settings_of(name).request); });
}

void Recorder::store_again(const std::string& name, const OutputStep& step, Contents contents,
                           Channel& channel) {
  const Changes changes = changes_between(channel.last->contents, contents);
  if (!changes.brings_more) return;
  const bool replaces = settings_of(name).write.repeat == Repeat::replace;
  if (replaces && !changes.lacks_some) {
    return append(name, step, std::move(contents), channel);
  }
  try {
    channel.writer->add_to_last_step(step);
  } catch (const Error& error) {
    if (error.kind() != ErrorKind::exists) throw;
    fail(error.kind(), error.what(), "; advance the cycle or the time, or ",
         !changes.lacks_some ? "" : "send all of the step's fields and attributes in one call",
         changes.lacks_some && !replaces ? " and " : "", replaces ? "" : "set repeat to replace");
  }
  channel.last->contents.merge(contents);
}

void Recorder::append(const std::string& name, const OutputStep& step, Contents contents,
                      Channel& channel) {
  const ChannelSettings& settings = settings_of(name);
  const bool rewinds =
      settings.write.repeat == Repeat::rewind && channel.writer->last_step() >= step.step;
  if (rewinds && channel.last) {
    fail(ErrorKind::exists, "the cycle has gone back from ", channel.last->number,
         ", and only a run's first step may rewind; to replace steps, set repeat to replace");
  }
  convert::DatasetSink sink(channel.writer.value(), settings.async);
  convert::copy_step(step, sink);
  channel.before_last = std::exchange(channel.last, WrittenStep{step.step, std::move(contents)});
  channel.numbering.note_written(step.step);
  if (rewinds)
    warn(name, concat("the earlier steps from ", step.step, " on move to its set-aside/"));
}

void Recorder::report_unstorable(const std::string& name, const Channel& channel) {
  for (const auto& [array, reason] : channel.builder.unstorable()) {
    if (settings_of(name).strict) {
      fail(ErrorKind::unsupported, reason, "; to leave it out, ",
           array.empty() ? "set strict to off, or the channel's every to 0"
                         : "name the arrays to keep in the setting fields (an extractor's Fields)");
    }
    warn(name, reason + "; it is left out, since strict is off");
  }
}

void Recorder::open(const std::string& name, Channel& channel) {
  if (channel.writer) return;
  const ChannelSettings& settings = settings_of(name);
  for (const auto& [other, state] : channels_) {
    if (state.writer && settings_of(other).dataset == settings.dataset) {
      fail(ErrorKind::exists, "the channels ", quote(other), " and ", quote(name),
           " cannot share a dataset; set output to a folder");
    }
  }
  channel.writer.emplace(communicator_, settings.dataset, settings.write);
}

bool Recorder::attempt(const std::string& name, const std::string& consequence,
                       const std::function<void()>& work) {
  Failure failure;
  failure.guard(work);
  const std::optional<Error>& error = failure.error();
  if (!error) return true;
  Channel& channel = channels_[name];
  ++channel.lost;
  last_error_ = consequence + error->what();
  if (channel.causes.insert(error->what()).second) {
    say(Severity::error, concat(quote(settings_of(name).dataset), ": ", last_error_));
  }
  return !settings_of(name).strict;
}

/// A misspelt name would leave its field with another tolerance, or out of the dataset.
void Recorder::warn_of_unused_names() {
  const auto is_known = [&](const auto& entry) {
    const Channel& channel = entry.second;
    return settings_of(entry.first).every == 0 ||
           (!channel.builder.arrays().empty() && !channel.builder.has_empty_set());
  };
  if (channels_.empty()) return;
  for (const std::string& name : settings_.channels()) {
    if (channels_.contains(name)) continue;
    say(Severity::warning, concat("the settings name the channel ", quote(name),
                                  ", which the simulation has not sent so far"));
  }
  if (!std::all_of(channels_.begin(), channels_.end(), is_known)) return;
  for (const auto& [name, channel] : channels_) {
    for (const std::string& field : settings_of(name).request.named_fields()) {
      if (channel.tried == 0 || names_seen_.contains(field)) continue;
      say(Severity::warning, concat("the settings name the field ", quote(field),
                                    ", which the simulation has not sent so far"));
    }
  }
}

bool Recorder::check_field_names() {
  std::set<std::string> missing;
  for (const auto& [name, channel] : channels_) {
    if (settings_of(name).strict) missing.merge(settings_of(name).request.named_fields());
  }
  for (const std::string& field : names_seen_) missing.erase(field);
  // A channel that was never read may have had any field.
  for (const auto& [name, channel] : channels_) {
    if (channel.was_read) continue;
    for (const std::string& field : settings_of(name).request.named_fields()) missing.erase(field);
  }
  for (const std::string& field : missing) {
    last_error_ = concat("the settings name the field ", quote(field),
                         ", which no step of the run had; correct the name or remove it");
    say(Severity::error, last_error_);
  }
  return missing.empty();
}

void Recorder::warn(const std::string& name, const std::string& text) {
  say(Severity::warning, concat(quote(settings_of(name).dataset), ": ", text));
}

bool Recorder::finish() {
  if (communicator_ != nullptr) require_thread_may_call_mpi();
  bool good = check_field_names();
  for (auto& [name, channel] : channels_) {
    good = stop_waiting(name, channel) && good;
    if (channel.tried == 0 && channel.skipped_a_repeat && settings_of(name).every > 0) {
      warn(name,
           "nothing was written, since the cycle stood at a number that every does not divide");
    }
  }
  const auto is_idle = [](const auto& entry) {
    return !entry.second.writer && entry.second.lost == 0;
  };
  const auto was_due = [](const auto& entry) { return entry.second.tried > 0; };
  if (std::all_of(channels_.begin(), channels_.end(), is_idle) &&
      std::any_of(channels_.begin(), channels_.end(), was_due)) {
    say(Severity::warning, "nothing was written, since the input was empty at every step");
  }
  for (auto& entry : channels_) {
    Channel& channel = entry.second;
    if (channel.writer) good = attempt(entry.first, {}, [&] { channel.writer->wait(); }) && good;
    if (channel.lost == 0 || channel.tried == 1) continue;
    say(Severity::error, concat(quote(settings_of(entry.first).dataset), ": ", channel.lost, " of ",
                                channel.tried, " steps were not written"));
  }
  channels_.clear();

  ranks_ = Ranks();
  communicator_.reset();
  return good;
}

void Recorder::say(Severity severity, const std::string& message) {
  if (speaks_ && said_.insert(message).second) report_(severity, message);
}

}  // namespace wavepatch::in_situ
