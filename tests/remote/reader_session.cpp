// Lets a test keep a dataset open while it changes the server: a JSON call per line in, and its
// result or error out.
#include <sys/wait.h>
#include <unistd.h>

#include <iostream>
#include <nlohmann/json.hpp>
#include <optional>
#include <random>

#include "wavepatch/reader.hpp"
#include "wavepatch/support/checksum.hpp"
#include "wavepatch/writer.hpp"

namespace {

using namespace wavepatch;
using Json = nlohmann::json;

std::string name_of(ErrorKind kind) {
  if (kind == ErrorKind::invalid_argument) return "invalid_argument";
  if (kind == ErrorKind::not_found) return "not_found";
  if (kind == ErrorKind::io) return "io";
  if (kind == ErrorKind::damaged) return "damaged";
  if (kind == ErrorKind::unsupported) return "unsupported";
  return kind == ErrorKind::stale ? "stale" : "other";
}

void write_tiny_steps(const std::string& path, std::int64_t count) {
  Writer writer(path, {.mode = Mode::overwrite, .sync = false});
  const float value = 1;
  for (OutputStep step; step.step < count; step = {step.step + 1}) {
    step.add_grid({.points = {1, 1, 1}}).add_field<float>("f").add_box({{}, {1, 1, 1}}, &value);
    writer.write(step);
  }
}

void write_particles(const std::string& path, std::int64_t count) {
  std::mt19937 random(1);
  std::vector<float> positions(3 * count);
  for (float& x : positions) x = std::uniform_real_distribution<float>()(random);
  OutputStep step;
  step.add_particles("dust")
      .add_field<float>(kPosition, {.components = 3})
      .add_array(count, positions.data());
  Writer(path, {.sync = false}).write(step);
}

/// Their number, and a checksum that does not depend on their order.
Json read_particles(const ParticleSet& set, double fraction) {
  const Particles particles = set.read({.range = set.fraction(fraction)});
  const auto positions = particles.values<float>(kPosition);
  std::uint64_t sum = 0;
  for (std::int64_t i = 0; i < particles.count; ++i) {
    sum += detail::checksum(std::as_bytes(positions.subspan(3 * i, 3)));
  }
  return {particles.count, sum};
}

class Session {
 public:
  Json answer(const Json& call) {
    const std::string name = call.at("call");
    if (name == "open") {
      dataset_.emplace(call.at("location"),
                       ReadOptions{.threads = 1,
                                   .bearer_token = call.value("token", ""),
                                   .timeout_seconds = call.value("timeout", 30.0)});
      return {};
    }
    if (name == "write_tiny_steps") {
      write_tiny_steps(call.at("location"), call.at("count"));
      return {};
    }
    if (name == "write_particles") {
      write_particles(call.at("location"), call.at("count"));
      return {};
    }
    Dataset& dataset = dataset_.value();
    if (name == "refresh") return dataset.refresh();
    if (name == "steps") {
      Json numbers = Json::array();
      for (const StepEntry& entry : dataset.steps()) numbers.push_back(entry.step);
      return numbers;
    }
    if (name == "step") {
      step_ = call.contains("number") ? dataset.step(call.at("number")) : dataset.last_step();
      return step_->info().step;
    }
    if (name == "verify") return step_.value().verify();
    if (name == "particles") return read_particles(step_.value().particles(), call.at("fraction"));
    const Field field = step_.value().field();
    if (name == "patches_meeting") return field.patches_meeting({call.at("min"), call.at("max")});
    Box box = field.extent();
    if (call.contains("box")) box = {call.at("box").at(0), call.at("box").at(1)};
    const auto read = [&] {
      const std::vector<float> samples = field.read<float>(box, call.value("level", 0));
      return detail::checksum(std::as_bytes(std::span(samples)));
    };
    return name == "read_in_child" ? in_child(read) : Json(read());
  }

 private:
  /// As a worker of Python's multiprocessing does.
  template <class Read>
  static Json in_child(const Read& read) {
    const std::uint64_t expected = read();
    const pid_t child = fork();
    if (child == 0) _exit(read() == expected ? 0 : 1);
    int status = -1;
    waitpid(child, &status, 0);
    return status == 0 && read() == expected;
  }

  std::optional<Dataset> dataset_;
  std::optional<Step> step_;
};

Json reply_to(Session& session, const std::string& line) {
  try {
    return {{"result", session.answer(Json::parse(line))}};
  } catch (const Error& error) {
    return {{"kind", name_of(error.kind())}, {"message", error.what()}};
  }
}

}  // namespace

int main() {
  try {
    Session session;
    for (std::string line; std::getline(std::cin, line);) {
      std::cout << reply_to(session, line) << std::endl;
    }
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
