#include "convert/plotfile/plot_particles.hpp"

#include <map>

#include "convert/plotfile/header_lines.hpp"
#include "wavepatch/support/amr.hpp"
#include "wavepatch/support/file.hpp"
#include "wavepatch/support/interruption.hpp"
#include "wavepatch/support/limits.hpp"

namespace wavepatch::convert {
namespace {

using namespace detail;

constexpr std::int64_t kMostPlotAttributes = 4096;
constexpr std::int64_t kPlotParticlesAtOnce = 1 << 16;

void add_particle_field(std::vector<FieldInfo>& fields, std::string name, Type type,
                        int components = 1) {
  FieldInfo& field = fields.emplace_back();
  field.name = std::move(name);
  field.type = type;
  field.components = components;
}

/// The number of digits is a setting of AMReX.
fs::path particle_file(const fs::path& level, std::int64_t number,
                       std::map<std::int64_t, fs::path>& known) {
  if (known.empty()) {
    for (const std::string& name : names_in(level)) {
      if (!name.starts_with("DATA_")) continue;
      if (const auto found = parse_number<std::int64_t>(name.substr(5)))
        known[*found] = level / name;
    }
  }
  const std::string digits = concat(number);
  return known.contains(number)
             ? known[number]
             : level / concat("DATA_",
                              std::string(5 - std::min<std::size_t>(digits.size(), 5), '0'),
                              digits);
}

/// The highest bit is set if the id is positive, and the lowest 24 are the cpu.
std::pair<std::int64_t, std::int32_t> split_id(const std::byte* halves) {
  const std::uint64_t both =
      std::uint64_t{load<std::uint32_t>(halves)} << 32 | load<std::uint32_t>(halves + 4);
  const auto id = static_cast<std::int64_t>(both << 1 >> 25);
  return {(both >> 63) != 0 ? id : -id, static_cast<std::int32_t>(both & 0xffffff)};
}

}  // namespace

std::vector<fs::path> PlotParticles::folders_in(const fs::path& plotfile) {
  std::vector<fs::path> folders;
  for (const std::string& name : names_in(plotfile)) {
    const fs::path folder = plotfile / name;
    if (!fs::is_directory(folder) || name.starts_with('.')) continue;
    // One that has lost its header is an error, and not something to pass over.
    if (path_exists(folder / "Header") || path_exists(folder / "Level_0" / "Particle_H"))
      folders.push_back(folder);
  }
  return folders;
}

PlotParticles::PlotParticles(const fs::path& folder) {
  HeaderLines in(folder / "Header");
  const std::string_view version = in.line("the version");
  if (!version.starts_with("Version_") ||
      (!version.ends_with("_single") && !version.ends_with("_double"))) {
    in.refuse(quote(version.substr(0, 80)),
              " is no version of AMReX's particles; leave the folder out with --field");
  }
  has_joint_ids_ = version.starts_with("Version_Two_Dot_One");
  const Type real = version.ends_with("_single") ? Type::float32 : Type::float64;
  const auto dimensions = static_cast<int>(in.integer("the number of dimensions", 2, 3));
  add_particle_field(fields_, kPosition, real, dimensions);
  for (auto left = in.integer("the number of reals", 0, kMostPlotAttributes); left > 0; --left) {
    add_particle_field(fields_, std::string(in.line("the name of a real")), real);
  }
  real_fields_ = fields_.size();
  real_bytes_ = (real_fields_ - 1 + dimensions) * size_of(real);
  add_particle_field(fields_, "id", Type::int64);
  add_particle_field(fields_, "cpu", Type::int32);
  for (auto left = in.integer("the number of integers", 0, kMostPlotAttributes); left > 0; --left) {
    add_particle_field(fields_, std::string(in.line("the name of an integer")), Type::int32);
  }
  if (in.integer("whether there are integers", 0, 1) == 0) fields_.resize(real_fields_);
  integer_bytes_ = (fields_.size() - real_fields_) * sizeof(std::int32_t);

  std::int64_t left = in.integer("the number of particles", 0, kMostRows);
  in.line("the next id");
  std::vector<std::int64_t> boxes(in.integer("the finest level", 0, kMostRefinements - 1) + 1);
  for (std::int64_t& count : boxes) count = in.integer("the number of boxes", 0, kMostListedBoxes);
  for (std::size_t level = 0; level < boxes.size(); ++level) {
    std::map<std::int64_t, fs::path> files;
    for (std::int64_t box = 0; box < boxes[level]; ++box) {
      const std::vector<std::int64_t> place = in.integers("the file, count and offset of a box", 3);
      if (place[1] < 0 || place[1] > left || place[2] < 0)
        in.refuse("the count or the offset cannot be right");
      if (place[1] == 0) continue;
      left -= place[1];
      runs_.push_back({particle_file(folder / concat("Level_", level), place[0], files), place[1],
                       static_cast<std::uint64_t>(place[2])});
    }
  }
  if (left > 0) in.refuse("its boxes lack ", left, " of its particles");
}

void PlotParticles::check_files() const {
  std::map<fs::path, std::uint64_t> ends;
  for (const Run& run : runs_)
    ends[run.file] =
        std::max(ends[run.file], run.offset + run.count * (real_bytes_ + integer_bytes_));
  for (const auto& [path, end] : ends) {
    const std::uint64_t size = File(path, File::Access::read).size();
    if (size < end)
      fail(ErrorKind::damaged, quote_path(path), " is cut: it has ", size,
           " bytes, and its particles need ", end);
  }
}

void PlotParticles::append(const Run& run, std::int64_t first, std::int64_t count,
                           std::vector<ParticleColumn*>& columns) const {
  const File file(run.file, File::Access::read);
  Bytes integers(count * integer_bytes_);
  Bytes reals(count * real_bytes_);
  file.read(run.offset + first * integer_bytes_, integers);
  file.read(run.offset + run.count * integer_bytes_ + first * real_bytes_, reals);

  std::size_t offset = 0;
  for (std::size_t f = 0; f < fields_.size(); ++f) {
    const bool is_real = f < real_fields_;
    if (f == real_fields_) offset = 0;
    const std::size_t width =
        is_real ? size_of(fields_[f].type) * fields_[f].components : sizeof(std::int32_t);
    for (std::int64_t i = 0; i < count && columns[f] != nullptr; ++i) {
      const std::byte* record = is_real ? &reals[i * real_bytes_] : &integers[i * integer_bytes_];
      Bytes& out = columns[f]->bytes;
      if (f == real_fields_) {
        put<std::int64_t>(out,
                          has_joint_ids_ ? split_id(record).first : load<std::int32_t>(record));
      } else if (f == real_fields_ + 1 && has_joint_ids_) {
        put(out, split_id(record).second);
      } else {
        put_bytes(out, record + offset, width);
      }
    }
    offset += width;
  }
}

Particles PlotParticles::read(const std::vector<FieldInfo>& wanted, int part, int parts) const {
  std::int64_t all = 0;
  for (const Run& run : runs_) all += run.count;
  std::int64_t skip = all / parts * part + std::min<std::int64_t>(all % parts, part);
  std::int64_t left = all / parts + (part < all % parts ? 1 : 0);

  Particles particles{left, std::vector<ParticleColumn>(wanted.size())};
  std::vector<ParticleColumn*> columns(fields_.size());
  for (std::size_t i = 0; i < wanted.size(); ++i) {
    ParticleColumn& column =
        particles.columns[i] = {wanted[i].name, wanted[i].type, wanted[i].components, {}};
    column.bytes.reserve(left * size_of(column.type) * column.components);
    columns[std::ranges::find(fields_, column.name, &FieldInfo::name) - fields_.begin()] = &column;
  }
  for (const Run& run : runs_) {
    for (std::int64_t first = skip; first < run.count && left > 0;) {
      check_interruption();
      const std::int64_t count = std::min({run.count - first, left, kPlotParticlesAtOnce});
      append(run, first, count, columns);
      first += count;
      left -= count;
    }
    skip = std::max<std::int64_t>(skip - run.count, 0);
  }
  return particles;
}

}  // namespace wavepatch::convert
