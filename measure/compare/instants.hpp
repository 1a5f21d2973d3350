#pragma once

#include "measure/contents/contents.hpp"
#include "measure/errors/rules.hpp"

// Times with CF units mean instants, whatever numbers stand for them.
namespace wavepatch::measure {

bool has_dates(const FieldInfo& field);

/// Whether both have dates of one calendar, or are coordinates with durations, in units that are
/// understood.
bool can_be_recounted(const FieldInfo& from, const FieldInfo& to);

struct Recounted {
  /// It points into the field that it was made of.
  Samples samples;
  Rounding rounding;
};

/// In the units of `to`. Nothing if they are its own already, or if they cannot be had.
std::optional<Recounted> recounted(const Samples& field, const FieldInfo& to);

/// The variables of a labelled step that say when it is, the surest first.
std::vector<const Samples*> clocks_of(const Contents& step);

/// In whole milliseconds since 1970, so that the rounding in two units comes to the same.
std::optional<double> instant_of(const Contents& step);

}  // namespace wavepatch::measure
