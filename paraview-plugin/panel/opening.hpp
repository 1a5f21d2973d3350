#pragma once

class QObject;

namespace wavepatch::pv {

/// While `owner` lives, the File menu opens URLs, and a dataset that is opened starts as a
/// progressive picture, with a reader for each grid and particle set.
void take_part_in_opening(QObject* owner);

}  // namespace wavepatch::pv
