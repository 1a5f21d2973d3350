#include "convert/netcdf/coding.hpp"

#include <cmath>

#include "convert/netcdf/cf.hpp"
#include "wavepatch/support/attributes.hpp"
#include "wavepatch/support/bytes.hpp"

namespace wavepatch::convert::netcdf {
namespace {

using namespace detail;

/// How xarray writes a date that is missing.
constexpr auto kNotATime = static_cast<long double>(std::numeric_limits<std::int64_t>::min());

std::string coding_text(const FieldInfo& field) {
  std::string text = concat(field.type, ';', field.fill ? to_text(*field.fill) : "");
  for (const char* name : {"scale_factor", "add_offset", "missing_value"})
    text +=
        ';' + (field.attributes.contains(name) ? attribute_text(field.attributes.at(name)) : "");
  return text;
}

std::vector<long double> missing_numbers(const FieldInfo& field) {
  std::vector<long double> missing;
  if (field.attributes.contains("missing_value")) {
    for (const double number : numbers_of(field.attributes.at("missing_value")))
      missing.push_back(field.type == Type::float32 ? static_cast<float>(number) : number);
  }
  if (field.fill) std::visit([&](auto held) { missing.push_back(held); }, *field.fill);
  return missing;
}

}  // namespace

Coding Coding::of(const FieldInfo& field, const std::vector<const FieldInfo*>& all) {
  Coding coding{field, text_or_empty(field.attributes, "units"),
                text_or_empty(field.attributes, "calendar")};
  if (!field.labels.is_coordinate) return coding;
  const auto is_this = [&](const std::string& path) { return path == field.name; };
  for (const FieldInfo* other : all) {
    if (!other->labels.is_coordinate || referred_to(*other, kBoundsKeys, is_this).empty()) continue;
    if (coding.units.empty()) coding.units = text_or_empty(other->attributes, "units");
    if (coding.calendar.empty()) coding.calendar = text_or_empty(other->attributes, "calendar");
  }
  return coding;
}

bool Coding::is_like(const Coding& other) const {
  if (field.meaning == Meaning::text || field.meaning == Meaning::character) return true;
  return units == other.units && coding_text(field) == coding_text(other.field);
}

void Coding::check_joinable(const Coding& other) const {
  if (field.meaning != other.field.meaning)
    reject("its values are of the kinds ", field.meaning, " and ", other.field.meaning);
  if (!counts_dates(units) || !counts_dates(other.units)) {
    if (units != other.units) reject("its units are ", quote(units), " and ", quote(other.units));
  } else if (calendar_name(calendar) != calendar_name(other.calendar)) {
    reject("its calendars are ", quote(calendar_name(calendar)), " and ",
           quote(calendar_name(other.calendar)));
  } else {
    TimeShift::between(other.units, units, calendar);
  }
}

PlainCoding PlainCoding::common_to(const std::vector<Coding>& all, bool needs_nan,
                                   const std::string& units) {
  std::vector<std::string> all_units;
  all_units.reserve(all.size());
  for (const Coding& coding : all) all_units.push_back(coding.units);
  PlainCoding plain{.units = units.empty() ? common_units(all_units, all[0].calendar) : units};
  bool are_whole = !needs_nan;
  bool are_narrow = true;
  bool are_unchanged = true;
  for (const Coding& coding : all) {
    const std::optional<Packing> packing = Packing::of(coding.field);
    const Type type = packing ? packing->unpacked().type : coding.field.type;
    const TimeShift shift = TimeShift::between(coding.units, plain.units, coding.calendar);
    are_whole &=
        !is_float(type) && missing_numbers(coding.field).empty() && shift.keeps_whole_numbers();
    are_narrow &= shift.is_none() && (type == Type::float32 || size_of(type) <= 2);
    are_unchanged &= shift.is_none() && type == all[0].field.type;
  }
  if (are_whole) {
    plain.type = are_unchanged ? all[0].field.type : Type::int64;
  } else {
    plain.type = are_narrow ? Type::float32 : Type::float64;
  }
  return plain;
}

Recoder::Recoder(const Coding& from, const PlainCoding& to)
    : stored_(from.field.type),
      packing_(Packing::of(from.field)),
      missing_(packing_ ? std::vector<long double>() : missing_numbers(from.field)),
      shift_(TimeShift::between(from.units, to.units, from.calendar)),
      result_(packing_ ? packing_->unpacked() : from.field) {
  result_.type = to.type;
  result_.fill.reset();
  for (const char* name : {"missing_value", "_Unsigned", "scale_factor", "add_offset"})
    result_.attributes.erase(name);
  if (result_.attributes.contains("units")) result_.attributes["units"] = to.units;
  if (shift_.is_none()) return;
  for (double& error : result_.tolerance)
    error *= static_cast<double>(shift_.unit / shift_.to_unit);
  for (const char* name : {"actual_range", "valid_range", "valid_min", "valid_max"})
    result_.attributes.erase(name);
}

void Recoder::recode(const void* stored, std::int64_t count, void* out) const {
  Type type = stored_;
  Bytes unpacked;
  if (packing_) {
    type = packing_->unpacked().type;
    if (type == result_.type && shift_.is_none()) return packing_->unpack(stored, count, out);
    unpacked.resize(count * size_of(type));
    packing_->unpack(stored, count, unpacked.data());
    stored = unpacked.data();
  }
  std::vector<long double> values(count);
  with_type(type, [&]<class T>(T /*zero*/) {
    std::copy_n(static_cast<const T*>(stored), count, values.begin());
  });
  for (long double& value : values) {
    if (std::ranges::count(missing_, value) > 0) {
      value = NAN;
    } else if (!shift_.is_none() && value != kNotATime) {
      value = shift_.applied(value);
    }
  }
  const bool must_be_exact = !is_float(type) && shift_.is_none();
  with_type(result_.type, [&]<class T>(T /*zero*/) {
    using Limits = std::numeric_limits<T>;
    std::ranges::transform(values, static_cast<T*>(out), [&](long double value) {
      if constexpr (Limits::is_integer) value = std::round(value);
      // On Apple's Arm a long double is a double, which rounds the largest integers up.
      const bool is_too_large = Limits::is_integer
                                    ? value >= std::ldexp(1.0L, Limits::digits)
                                    : value > static_cast<long double>(Limits::max());
      if (std::isfinite(value) && (value < Limits::lowest() || is_too_large ||
                                   (must_be_exact && static_cast<T>(value) != value)))
        reject("it needs the type ", result_.type, " for all steps, which cannot hold its values");
      return static_cast<T>(value);
    });
  });
}

}  // namespace wavepatch::convert::netcdf
