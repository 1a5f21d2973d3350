#include "measure/compare/instants.hpp"

#include "measure/compare/labels.hpp"
#include "measure/errors/decoder.hpp"
#include "wavepatch/support/dates.hpp"

namespace wavepatch::measure {
namespace {

using namespace detail;

/// How xarray writes a date that is missing.
constexpr auto kNotATime = static_cast<double>(std::numeric_limits<std::int64_t>::min());

/// Nothing if its units or its calendar are not understood. A duration counts from then too.
std::optional<TimeShift> to_nanoseconds_since_1970(const FieldInfo& field) {
  const std::string origin = " since 1970-1-1";
  try {
    return TimeShift::between(text_of(field, "units") + (has_dates(field) ? "" : origin),
                              "nanosecond" + origin, text_of(field, "calendar"));
  } catch (const Error&) {
    return {};
  }
}

bool share_a_calendar(const FieldInfo& first, const FieldInfo& second) {
  const auto family_of = [](const FieldInfo& field) {
    const std::string name = calendar_name(text_of(field, "calendar"));
    return name == "proleptic_gregorian" ? calendar_name("") : name;
  };
  return family_of(first) == family_of(second);
}

/// By way of 1970, where the standard and the proleptic calendar agree.
std::optional<TimeShift> shift_between(const FieldInfo& from, const FieldInfo& to) {
  const bool may_be_durations = from.labels.is_coordinate && to.labels.is_coordinate &&
                                from.meaning == Meaning::number && !has_dates(from) &&
                                !has_dates(to) && text_of(from, "units") != text_of(to, "units");
  if (!may_be_durations && !(has_dates(from) && has_dates(to))) return {};
  const std::optional<TimeShift> source = to_nanoseconds_since_1970(from);
  const std::optional<TimeShift> target = to_nanoseconds_since_1970(to);
  if (!source || !target || !share_a_calendar(from, to)) return {};
  return TimeShift{source->unit, source->origin - target->origin, target->unit};
}

/// Half of the last place of a date, and what computing with it adds.
double precision_of_dates(Type type) {
  return (type == Type::float32 ? std::numeric_limits<float>::epsilon() / 2 : 0) +
         4 * std::numeric_limits<double>::epsilon();
}

void shift_dates(const Decoded& dates, const TimeShift& shift, std::byte* out) {
  for (std::size_t i = 0; i < dates.high.size(); ++i) {
    double date = dates.marked[i] != 0 ? NAN : dates.high[i];
    if (date != kNotATime)
      date = static_cast<double>(shift.applied(static_cast<long double>(date) + dates.low_at(i)));
    std::memcpy(out + i * sizeof date, &date, sizeof date);
  }
}

/// 0 if it does not say when its step is.
int rank_as_clock(const Mesh& mesh) {
  if (mesh.kind != kVariableKind || mesh.fields.empty()) return 0;
  const FieldInfo& info = mesh.fields[0].info();
  const bool is_text = info.meaning == Meaning::character;
  if (!info.labels.is_coordinate || mesh.shape.size() != (is_text ? 1 : 0)) return 0;
  if (info.name == info.labels.step_dimension) return 3;
  if (info.name == "time" || info.name == "valid_time") return 2;
  return !info.labels.step_dimension.empty() && (is_text || has_dates(info)) ? 1 : 0;
}

}  // namespace

bool has_dates(const FieldInfo& field) {
  return field.meaning == Meaning::number && counts_dates(text_of(field, "units"));
}

bool can_be_recounted(const FieldInfo& from, const FieldInfo& to) {
  return shift_between(from, to).has_value();
}

std::optional<Recounted> recounted(const Samples& field, const FieldInfo& to) {
  const std::optional<TimeShift> found = shift_between(field.info(), to);
  if (!found || found->is_none()) return {};
  const TimeShift shift = *found;
  FieldInfo info = field.info();
  info.type = Type::float64;
  info.fill.reset();
  info.attributes.clear();
  for (double& error : info.tolerance) error *= static_cast<double>(shift.unit / shift.to_unit);
  Samples samples = field.described_as(info);
  for (int layer = 0; layer < std::ssize(samples.layers); ++layer) {
    samples.layers[layer].read = [&field, layer, shift](const Box& box, std::byte* out) {
      Buffer buffer;
      Decoded dates;
      Decoder(field.info())
          .decode(field.read_values(layer, box, buffer), box.volume() * field.info().components,
                  dates);
      shift_dates(dates, shift, out);
    };
  }
  return Recounted{std::move(samples),
                   {precision_of_dates(to.type), precision_of_dates(field.info().type),
                    static_cast<double>(shift.applied(0))}};
}

std::vector<const Samples*> clocks_of(const Contents& step) {
  std::vector<const Samples*> clocks;
  for (int rank = 3; rank > 0; --rank) {
    for (const Mesh& mesh : step.meshes) {
      if (rank_as_clock(mesh) == rank) clocks.push_back(mesh.fields.data());
    }
  }
  return clocks;
}

std::optional<double> instant_of(const Contents& step) {
  for (const Samples* clock : clocks_of(step)) {
    const std::optional<TimeShift> shift = to_nanoseconds_since_1970(clock->info());
    if (!shift || !has_dates(clock->info())) continue;
    const Decoded date = decode_rows(*clock)[0];
    if (date.marked[0] != 0) return {};
    return static_cast<double>(std::round(shift->applied(date.high[0]) / 1e6L));
  }
  return {};
}

}  // namespace wavepatch::measure
