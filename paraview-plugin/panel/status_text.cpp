#include "status_text.hpp"

#include <QJsonArray>
#include <QLocale>
#include <QStringList>

namespace wavepatch::pv {
namespace {

QString size(const QJsonValue& bytes) {
  return QLocale::c().formattedDataSize(static_cast<qint64>(bytes.toDouble()), 1);
}

QList<int> levels_in_use(const QJsonObject& status) {
  if (status.contains("level")) return {status["level"].toInt()};
  QList<int> levels;
  const QJsonArray counts = status["patches_by_level"].toArray();
  for (int level = 0; level < counts.size(); ++level) {
    if (counts[level].toDouble() > 0) levels.append(level);
  }
  return levels;
}

/// False if any particle or part of the grid is left out, or below full resolution.
bool is_full_resolution(const QJsonObject& status) {
  if (is_of_particles(status)) return status["particles_shown"] == status["particles"];
  if (status.contains("level")) return status["level"].toInt() == 0;
  return status["patches_by_level"].toArray().at(0) == status["patches"];
}

}  // namespace

bool is_open(const QJsonObject& status) {
  return status.contains("fields");
}

bool is_loaded(const QJsonObject& status) {
  return status.contains("level") || status.contains("patches") || status.contains("fraction");
}

bool is_of_particles(const QJsonObject& status) {
  return status.contains("particles");
}

bool is_blurred(const QJsonObject& status) {
  return is_loaded(status) && !status["sharp"].toBool();
}

QString describe_resolution(const QJsonObject& status) {
  if (!is_loaded(status)) {
    return is_open(status) && status["picture"].toBool() ? "No picture is shown"
                                                         : "Nothing is loaded";
  }
  if (is_full_resolution(status))
    return is_of_particles(status) ? "All particles" : "Full resolution";
  const bool is_fixed = !status["progressive"].toBool();
  if (!is_fixed && !is_blurred(status)) return "As sharp as the screen";
  if (is_of_particles(status)) {
    const double fraction = status["fraction"].toDouble();
    return fraction == 1 ? "All particles, of one part only"
                         : QString("A sample: %1% of the particles").arg(100 * fraction, 0, 'g', 3);
  }
  const QList<int> levels = levels_in_use(status);
  if (levels.isEmpty()) return "Nothing is loaded";
  const QString which = levels.size() == 1
                            ? QString("level %1").arg(levels.first())
                            : QString("levels %1 to %2").arg(levels.first()).arg(levels.last());
  return (is_blurred(status) ? "Coarser than the screen: " : "Fixed at ") + which;
}

QString describe_activity(const QJsonObject& status, bool paused) {
  if (!status["progressive"].toBool())
    return is_of_particles(status) ? "Fixed fraction" : "Fixed level";
  if (status["failed"].toBool()) return "Stopped by an error";
  if (!status["picture"].toBool()) return "Loaded whole";
  if (paused) return "Paused";
  if (!status["done"].toBool()) return "Refining: %p%";
  if (status["limited_by_budget"].toBool()) return "Memory budget reached";
  return is_blurred(status) ? "Refined within the chosen limits" : "As sharp as the view needs";
}

QString describe_levels(const QJsonObject& status) {
  if (status.contains("fraction")) {
    const QLocale grouped(QLocale::English);
    return grouped.toString(status["particles_shown"].toDouble(), 'f', 0) + " of " +
           grouped.toString(status["particles"].toDouble(), 'f', 0);
  }
  if (status.contains("level")) return QString("level %1 everywhere").arg(status["level"].toInt());
  QStringList lines;
  for (const int level : levels_in_use(status)) {
    lines.append(QString("level %1 in %2 of %3 patches")
                     .arg(level)
                     .arg(status["patches_by_level"].toArray().at(level).toInt())
                     .arg(status["patches"].toInt()));
  }
  return lines.join('\n');
}

QString describe_reading(const QJsonObject& status) {
  return size(status["step_bytes_read"]) + " (" + size(status["stored_bytes"]) + " on disk)";
}

QString describe_memory(const QJsonObject& status) {
  return size(status["memory_bytes"]);
}

QString describe_tolerances(const QJsonObject& status) {
  QStringList lines;
  for (const QJsonValue entry : status["fields"].toArray()) {
    const double tolerance = entry["tolerance"].toDouble();
    lines.append(entry["name"].toString() +
                 (tolerance > 0 ? ": within " + QString::number(tolerance, 'g', 4) : ": exact"));
  }
  return lines.join('\n');
}

}  // namespace wavepatch::pv
