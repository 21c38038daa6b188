#pragma once

#include <array>
#include <span>
#include <string>
#include <string_view>

#include "core/base/statistics.h"

namespace granular {

class Archive;

enum class ColumnKind { kNumber, kCategory, kArray };

inline std::span<const std::string_view> NamesOf(ColumnKind /*kind*/) {
  static constexpr std::array<std::string_view, 3> kNames = {"number", "category", "array"};
  return kNames;
}

// What a number stands for. All but plain numbers are seconds: since 1970-01-01 00:00 UTC for dates
// and timestamps, and since midnight for times.
enum class Unit { kPlain, kDate, kTimestamp, kTimestampUtc, kTime, kInterval };

inline std::span<const std::string_view> NamesOf(Unit /*unit*/) {
  static constexpr std::array<std::string_view, 6> kNames = {"plain",       "date", "timestamp",
                                                             "timestamptz", "time", "interval"};
  return kNames;
}

constexpr bool IsMoment(Unit unit) {
  return unit == Unit::kDate || unit == Unit::kTimestamp || unit == Unit::kTimestampUtc;
}

inline constexpr double kSecondsPerDay = 86400;

struct Column {
  std::string name;
  ColumnKind kind = ColumnKind::kNumber;
  Unit unit = Unit::kPlain;
};

void Transfer(Archive& archive, Column& column);
void TransferScaling(Archive& archive, Scaling& scaling);

// One value of a row. The column's kind says which member counts; its default means missing.
struct Cell {
  double number = kNaN;
  std::string_view text;  // UTF-8; the empty string has data() != nullptr
  std::span<const double> elements;

  bool has_text() const { return text.data() != nullptr; }
};

using Row = std::span<const Cell>;

// Infinity is missing too, and zero has one sign.
inline double Canonical(double number) { return number - number == 0 ? number + 0.0 : kNaN; }

// A category's value as models keep it: a long one becomes its start and a hash of the whole, which
// is written to `storage`.
std::string_view BoundedLevel(std::string_view text, std::string& storage);

}  // namespace granular
