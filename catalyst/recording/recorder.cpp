#include "catalyst/recording/recorder.hpp"

#include <cstdio>

#include "core/util/float_environment.hpp"
#include "writer/adapt/mpi_thread.hpp"

namespace wavepatch::in_situ {

using namespace detail;

void print_report(Severity severity, const std::string& message) {
  std::fprintf(stderr, "wavepatch %s: %s\n", severity == Severity::error ? "error" : "warning",
               message.c_str());
}

Recorder::Recorder(MPI_Comm communicator, Settings settings, Report report)
    : settings_(std::move(settings)), report_(std::move(report)) {
  settings_.check();
  if (communicator == MPI_COMM_NULL) return;
  check_mpi(MPI_Comm_dup(communicator, &communicator_));
  Ranks::with(communicator_, [&](const Ranks& ranks) { ranks_ = ranks.duplicate(); });
}

const Ranks& Recorder::ranks() const {
  if (communicator_ == MPI_COMM_NULL) return ranks_;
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
  if (communicator_ != MPI_COMM_NULL) adapt::require_thread_may_call_mpi();
  for (const Frame& frame : frames) channels_[frame.channel];
  bool good = true;
  for (const Frame& frame : frames) {
    Channel& channel = channels_[frame.channel];
    const Moment moment = channel.numbering.next(frame.clock, frame.simulation);
    const std::int64_t number = moment.step.value_or(channel.frames++);
    if (!is_due(frame.channel, number, frame.forced) ||
        !is_due(frame.channel, moment.still_since.value_or(number), frame.forced)) {
      continue;
    }
    good = write(frame, moment, channel) && good;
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
  ++channel.tried;
  const std::string consequence =
      concat(moment.step ? concat("step ", *moment.step) : "a step", " was not written: ");
  const bool current = attempt(frame.channel, consequence, [&] { store(frame, moment, channel); });
  channel.builder.release();

  for (const std::string& warning : channel.builder.warnings()) warn(frame.channel, warning);
  for (const adapt::ArrayShape& array : channel.builder.arrays()) arrays_seen_.insert(array.name);
  return previous && current;
}

void Recorder::store(const Frame& frame, const Moment& moment, Channel& channel) {
  adapt::StepRequest request = settings_of(frame.channel).request;
  request.step = moment.step;
  request.time = moment.time;
  channel.builder.take(ranks(), frame.collect, request);
  report_unstorable(frame.channel, channel);
  // As before a simulation has made its first particles.
  if (channel.builder.is_empty()) return;
  const bool comes_again = channel.last && channel.last->number == moment.step;
  if (!channel.builder.has_wanted_arrays(request)) {
    // Where several calls make a step, the chosen fields may all be in another.
    if (comes_again) return;
    reject("the input has ", request.fields.empty() ? "no fields" : "none of the chosen fields",
           frame.channel.empty() ? "" : "; to leave it out, set the channel's every to 0");
  }

  open(frame.channel, channel);
  OutputStep step;
  ranks().all_do([&] { step = channel.builder.build(request, *channel.writer); });
  Contents contents = moment.step ? contents_of(ranks(), step, frame.has_own_clock) : Contents();
  if (comes_again) return store_again(frame.channel, step, std::move(contents), channel);
  if (moment.still_since && channel.last) {
    const Changes changes = changes_between(channel.last->contents, contents);
    if (!changes.brings_more && !changes.lacks_some) return;
  }
  append(frame.channel, step, std::move(contents), channel);
}

void Recorder::store_again(const std::string& name, const OutputStep& step, Contents contents,
                           Channel& channel) {
  const Changes changes = changes_between(channel.last->contents, contents);
  if (!changes.brings_more) return;
  if (settings_of(name).write.repeat == Repeat::replace && !changes.lacks_some) {
    return append(name, step, std::move(contents), channel);
  }
  try {
    channel.writer->add_to_last_step(step);
  } catch (const Error& error) {
    if (error.kind() != ErrorKind::exists) throw;
    fail(error.kind(), error.what(), "; advance the cycle or the time, or set repeat to replace");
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
  if (settings.async) {
    channel.writer->write_async(step);
  } else {
    channel.writer->write(step);
  }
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
  if (communicator_ == MPI_COMM_NULL) {
    channel.writer.emplace(settings.dataset, settings.write);
  } else {
    channel.writer.emplace(communicator_, settings.dataset, settings.write);
  }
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
      if (channel.tried == 0 || arrays_seen_.contains(field)) continue;
      say(Severity::warning, concat("the settings name the field ", quote(field),
                                    ", which the simulation has not sent so far"));
    }
  }
}

void Recorder::warn(const std::string& name, const std::string& text) {
  say(Severity::warning, concat(quote(settings_of(name).dataset), ": ", text));
}

bool Recorder::finish() {
  if (communicator_ != MPI_COMM_NULL) adapt::require_thread_may_call_mpi();
  const auto is_idle = [](const auto& entry) {
    return !entry.second.writer && entry.second.lost == 0;
  };
  const auto was_due = [](const auto& entry) { return entry.second.tried > 0; };
  if (std::all_of(channels_.begin(), channels_.end(), is_idle) &&
      std::any_of(channels_.begin(), channels_.end(), was_due)) {
    say(Severity::warning, "nothing was written, since the input was empty at every step");
  }
  bool good = true;
  for (auto& entry : channels_) {
    Channel& channel = entry.second;
    if (channel.writer) good = attempt(entry.first, {}, [&] { channel.writer->wait(); }) && good;
    if (channel.lost == 0 || channel.tried == 1) continue;
    say(Severity::error, concat(quote(settings_of(entry.first).dataset), ": ", channel.lost, " of ",
                                channel.tried, " steps were not written"));
  }
  channels_.clear();
  ranks_.release();
  if (communicator_ != MPI_COMM_NULL) MPI_Comm_free(&communicator_);
  return good;
}

void Recorder::say(Severity severity, const std::string& message) {
  if (ranks_.rank() == 0 && said_.insert(message).second) report_(severity, message);
}

void at_mpi_finalize(std::function<void()> action) {
  if (!mpi_is_running()) return;
  // MPI_Finalize first deletes the attributes of MPI_COMM_SELF, while MPI still works.
  const auto on_delete = [](MPI_Comm /*self*/, int key, void* value, void* /*state*/) {
    const std::unique_ptr<std::function<void()>> due(static_cast<std::function<void()>*>(value));
    Failure().guard(*due);
    return MPI_Comm_free_keyval(&key);
  };
  int key = MPI_KEYVAL_INVALID;
  check_mpi(MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, on_delete, &key, nullptr));
  check_mpi(MPI_Comm_set_attr(MPI_COMM_SELF, key, new std::function(std::move(action))));
}

}  // namespace wavepatch::in_situ
