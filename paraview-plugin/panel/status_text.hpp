#pragma once

#include <QJsonObject>
#include <QString>

// The reader's status in words.
namespace wavepatch::pv {

/// A step has been opened, if only to measure it.
bool is_open(const QJsonObject& status);
bool is_loaded(const QJsonObject& status);
bool is_of_particles(const QJsonObject& status);
/// True if the picture is coarser than the screen can show.
bool is_blurred(const QJsonObject& status);

QString describe_resolution(const QJsonObject& status);
QString describe_activity(const QJsonObject& status, bool paused);
QString describe_levels(const QJsonObject& status);
QString describe_reading(const QJsonObject& status);
QString describe_memory(const QJsonObject& status);
QString describe_tolerances(const QJsonObject& status);

}  // namespace wavepatch::pv
