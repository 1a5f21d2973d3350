#pragma once

#include <numeric>

#include "tests/support/samples.hpp"

namespace wavepatch::testing {

struct Particle {
  std::array<double, 3> position;
  std::array<float, 3> velocity;
  float mass;
  std::uint64_t id;
};

/// Above what a double holds exactly.
constexpr std::uint64_t kFirstId = (std::uint64_t{1} << 62) + 1;

using Place = std::function<std::array<double, 3>(std::int64_t)>;

inline std::array<double, 3> anywhere(std::int64_t i) {
  return {noise({i, 1, 0}), noise({i, 2, 0}), noise({i, 3, 0})};
}

/// The particles numbered from `first` to `end`; the same on every rank.
inline std::vector<Particle> cloud(std::int64_t first, std::int64_t end,
                                   const Place& place = anywhere) {
  std::vector<Particle> particles;
  for (std::int64_t i = first; i < end; ++i) {
    const auto speed = [&](std::int64_t axis) {
      return static_cast<float>(noise({i, 4, axis}) - 0.5);
    };
    particles.push_back({place(i),
                         {speed(0), speed(1), speed(2)},
                         static_cast<float>(place(i)[0] + noise({i, 5, 0}) / 100),
                         kFirstId + i});
  }
  return particles;
}

/// A step with the set "p".
inline OutputStep step_of(const std::vector<Particle>& particles, FieldOptions floats = {}) {
  OutputStep step;
  OutputParticles& set = step.add_particles("p");
  if (particles.empty()) return step;
  const std::int64_t count = std::ssize(particles);
  const Particle& first = particles[0];
  set.add_field<std::uint64_t>("id").add_array(count, &first.id, sizeof first);
  set.add_field<float>("mass", floats).add_array(count, &first.mass, sizeof first);
  floats.components = 3;
  set.add_field<double>(kPosition, floats).add_array(count, first.position.data(), sizeof first);
  set.add_field<float>("velocity", floats).add_array(count, first.velocity.data(), sizeof first);
  return step;
}

/// By id.
inline std::vector<Particle> sorted(const Particles& read) {
  std::vector<Particle> particles(read.count);
  const auto copy = [&]<class T>(const char* name, T Particle::*member, Type type) {
    const Bytes& bytes = read.column(name, type).bytes;
    EXPECT_EQ(bytes.size(), particles.size() * sizeof(T));
    for (std::size_t i = 0; i < particles.size(); ++i) {
      particles[i].*member = load<T>(&bytes[i * sizeof(T)]);
    }
  };
  copy(kPosition, &Particle::position, Type::float64);
  copy("velocity", &Particle::velocity, Type::float32);
  copy("mass", &Particle::mass, Type::float32);
  copy("id", &Particle::id, Type::uint64);
  std::ranges::sort(particles, {}, &Particle::id);
  return particles;
}

inline ::testing::AssertionResult same(const std::vector<Particle>& read,
                                       const std::vector<Particle>& expected) {
  if (read.size() != expected.size()) {
    return ::testing::AssertionFailure() << read.size() << " particles, not " << expected.size();
  }
  if (std::ranges::equal(std::as_bytes(std::span(read)), std::as_bytes(std::span(expected)))) {
    return ::testing::AssertionSuccess();
  }
  return ::testing::AssertionFailure() << "the particles differ";
}

}  // namespace wavepatch::testing
