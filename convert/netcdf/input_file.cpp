#include "convert/netcdf/input_file.hpp"

#include <cmath>

#include "convert/netcdf/container.hpp"

namespace wavepatch::convert::netcdf {
namespace {

using namespace detail;

/// Texts are a part of a step's metadata, which could not hold more.
constexpr std::int64_t kMostTexts = 1 << 24;
constexpr std::int64_t kMostTimes = 1 << 24;
constexpr std::int64_t kCacheBytes = 192 << 20;
/// What NetCDF gives for floats that were never written.
constexpr double kDefaultFill = 9.9692099683868690e36;

/// Unpacked, and rounded if they have more digits than a double.
std::vector<double> values_of(const FieldInfo& field, const Bytes& stored) {
  std::vector<double> values(stored.size() / size_of(field.type));
  with_type(field.type, [&]<class T>(T /*zero*/) {
    std::copy_n(reinterpret_cast<const T*>(stored.data()), values.size(), values.begin());
  });
  std::vector<double> missing{kDefaultFill};
  if (field.attributes.contains("missing_value"))
    std::ranges::copy(numbers_of(field.attributes.at("missing_value")),
                      std::back_inserter(missing));
  if (field.fill) std::visit([&](auto held) { missing.push_back(double(held)); }, *field.fill);
  const std::optional<Packing> packing = Packing::of(field);
  for (double& value : values) {
    if (std::ranges::count(missing, value) > 0) value = NAN;
    if (packing) value = packing->value_of(value);
  }
  return values;
}

}  // namespace

template <class Work>
auto InputFile::naming(const InputArray& array, const Work& work) const {
  return in_context(
      [&] { return concat("cannot read ", quote(array.info.name), " of ", quote(path_)); }, work);
}

InputFile::InputFile(std::string path, const Request& request, SeriesRules rules)
    : path_(std::move(path)), rules_(std::move(rules)) {
  const File plain(path_, File::Access::read);
  in_context([&] { return concat("cannot read ", quote(path_)); },
             [&] {
               check_container(plain);
               bytes_ = plain.size();
               open(request);
             });
  for (const InputArray* candidate : arrays_->clocks()) {
    times_ = naming(*candidate, [&] { return read_times(*candidate); });
    if (times_.empty()) continue;
    clock_ = candidate;
    break;
  }
}

void InputFile::open(const Request& request) {
  file_ = netcdf_library().open(to_path(path_));
  arrays_ = std::make_unique<InputArrays>(file_->contents(), request);
  if (arrays_->time_count() > kMostTimes)
    reject("it has ", arrays_->time_count(), " times; the limit is ", kMostTimes);
  const auto read_stored = [file = file_.get()](const ArrayEntry& array, const Slab& slab,
                                                void* out) {
    file->read(&array - file->contents().arrays.data(), slab, out);
  };
  cache_ = std::make_unique<ChunkCache>(read_stored, request.output, kCacheBytes);
  for (const auto& [group, attributes] : file_->contents().groups) {
    for (const auto& [name, value] : attributes) attributes_[joined_path(group, name)] = value;
  }
  for (const auto& [name, plain] : rules_.codings) {
    if (const InputArray* array = arrays_->find(name))
      recoders_.emplace(array->number, Recoder(coding(*array), plain));
  }
}

Coding InputFile::coding(const InputArray& array) const {
  std::vector<const FieldInfo*> all;
  for (const InputArray* other : arrays_->taken()) all.push_back(&other->info);
  return Coding::of(array.info, all);
}

VariableInfo InputFile::info(const InputArray& array, std::int64_t time) const {
  VariableInfo info = array.info;
  if (recoders_.contains(array.number))
    static_cast<FieldInfo&>(info) = recoders_.at(array.number).result();
  if (rules_.varying.contains(info.name)) info.labels.step_dimension = rules_.step_dimension;
  if (info.meaning != Meaning::text) return info;
  info.texts = naming(array, [&] {
    if (info.count() > kMostTexts)
      reject("it has ", info.count(), " texts; the limit is ", kMostTexts);
    return file_->read_texts(array.number,
                             with_axis(whole_slab(info.shape), array.time_axis, time, 1));
  });
  return info;
}

void InputFile::read(const InputArray& array, std::int64_t time, const Slab& slab,
                     void* out) const {
  const ArrayEntry& entry = file_->contents().arrays[array.number];
  naming(array, [&] {
    const auto recoder = recoders_.find(array.number);
    if (recoder == recoders_.end()) return cache_->read(entry, array.time_axis, time, slab, out);
    const std::int64_t count = slab.volume() * array.info.components;
    Bytes stored(count * recoder->second.stored_bytes());
    cache_->read(entry, array.time_axis, time, slab, stored.data());
    recoder->second.recode(stored.data(), count, out);
  });
}

std::vector<double> InputFile::values(const InputArray& array, std::int64_t time,
                                      const Slab& slab) const {
  const VariableInfo given = info(array, time);
  Bytes stored(slab.volume() * size_of(given.type));
  read(array, time, slab, stored.data());
  return values_of(given, stored);
}

std::vector<double> InputFile::read_times(const InputArray& clock) const {
  const std::int64_t count = arrays_->time_count();
  const Slab all = with_axis(whole_slab(clock.info.shape), clock.time_axis, 0, count);
  if (clock.time_axis > 0 || clock.info.count() > 256) return {};
  std::vector<double> times;
  const auto add_date = [&](std::string_view text) {
    times.push_back(seconds_since_1970(text.substr(0, text.find('\0'))).value_or(NAN));
  };
  if (clock.info.meaning == Meaning::text) {
    std::ranges::for_each(file_->read_texts(clock.number, all), add_date);
  } else {
    Bytes stored(all.volume() * size_of(clock.info.type));
    file_->read(clock.number, all, stored.data());
    if (clock.info.meaning == Meaning::character) {
      for (std::int64_t i = 0; i < count; ++i)
        add_date(text_of(stored).substr(i * clock.info.count(), clock.info.count()));
    } else if (const auto recoder = recoders_.find(clock.number); recoder != recoders_.end()) {
      Bytes recoded(count * size_of(recoder->second.result().type));
      recoder->second.recode(stored.data(), count, recoded.data());
      times = values_of(recoder->second.result(), recoded);
    } else {
      times = values_of(clock.info, stored);
    }
  }
  if (!std::ranges::all_of(times, [](double time) { return std::isfinite(time); })) return {};
  return times;
}

}  // namespace wavepatch::convert::netcdf
