#include "core/export/sql_row.h"

#include "core/base/grid.h"
#include "core/base/limits.h"
#include "core/base/spelling.h"
#include "core/export/sql_text.h"

namespace granular {
namespace {

// PostgreSQL counts from 2000, and a moment's seconds are rounded before they are moved to 1970.
constexpr int kSecondsTo2000 = 946'684'800;

bool IsDigit(char letter) { return letter >= '0' && letter <= '9'; }

// Whether settings could change how such a value prints: a date, time, interval, bytea or float.
bool MayPrintOtherwise(std::string level) {
  std::ranges::replace_if(level, IsDigit, '0');
  static constexpr std::array kShapes = {"0000-00-00", "00:00:00", "0 year", "0 mon",
                                         "0 day",      "\\x",      ".000000"};
  return std::ranges::any_of(
      kShapes, [&](const char* shape) { return level.find(shape) != std::string::npos; });
}

// As BoundedLevel leaves a long value.
bool IsHashed(std::string_view level) {
  constexpr std::string_view kMark = "...#";
  constexpr size_t kHashDigits = 16;
  constexpr size_t kLongestLetter = 4;
  return level.size() + kLongestLetter > kMaxLevelBytes &&
         level.substr(0, level.size() - kHashDigits).ends_with(kMark);
}

// Division by an untyped 1 keeps every number as it is, and makes a float8 of money, which no cast
// does.
std::string PlainNumber(std::string_view value) { return fmt::format("{} / '1'", value); }

// In storage order, whatever the bounds and dimensions. The cast fails, with this message.
std::string Elements(const Input& input) {
  const std::string column = SqlIdentifier(input.name);
  return fmt::format(
      "ARRAY(SELECT {0} LIMIT CASE WHEN cardinality({1}) NOT IN (0, {2}) "
      "THEN ({3} || cardinality({1}))::integer END)",
      PlainNumber(fmt::format("unnest({})", column)), column, input.length,
      SqlLiteral(fmt::format("{} needs {} elements, and has ", input.name, input.length)));
}

std::string NumberOf(const Input& input) {
  const std::string column = SqlIdentifier(input.name);
  if (input.unit == Unit::kPlain) return PlainNumber(column);
  std::string seconds = fmt::format("extract(epoch FROM {})", column);
  if (IsMoment(input.unit)) return fmt::format("{} - {}", seconds, kSecondsTo2000);
  if (input.unit == Unit::kInterval) return seconds;
  return fmt::format(
      "CASE pg_typeof({0} + interval '0') WHEN 'timetz'::regtype "
      "THEN mod({1} + 86400, 86400) ELSE {1} END",
      column, seconds);
}

// A number that is used as a category is missing unless it is finite. The inner CASE strips a
// domain.
std::string TextOfNumber(std::string_view value) {
  return fmt::format(
      "CASE WHEN lower({0}::text) IN ('nan', 'infinity', '-infinity') AND {1} = ANY "
      "('{{float4,float8,numeric,date,timestamp,timestamptz,interval}}'::regtype[]) THEN NULL "
      "WHEN {1} = 'numeric'::regtype THEN trim_scale({0}::text::numeric)::text ELSE {0}::text END",
      value, fmt::format("pg_typeof(CASE WHEN true THEN {} END)", value));
}

}  // namespace

std::string SqlRow::Value(int input) {
  const Input& column = inputs_[input];
  std::string name = fmt::format("column{}", input + 1);
  if (steps_.Has(name)) return name;
  if (column.kind == ColumnKind::kCategory) return steps_.Read(name, SqlIdentifier(column.name));
  return steps_.Read(name, column.kind == ColumnKind::kArray ? Elements(column) : NumberOf(column));
}

std::string SqlRow::Number(int input, int element, double scale) {
  std::string value = Value(input);
  std::string name = fmt::format("x{}", input + 1);
  if (element > 0) {
    value += fmt::format("[{}]", element);
    name += fmt::format("_{}", element);
  }
  numbers_[input] = name;
  // NaN is above every number. The cast comes last, since it fails on a numeric beyond the doubles.
  if (IsMoment(inputs_[input].unit)) {
    return steps_.Let(name, fmt::format("CASE WHEN abs({0}) < 1e300 THEN {0}::float8 + {1} END",
                                        value, kSecondsTo2000));
  }
  const double least = std::max(kNegligible * scale, 1e-323);
  return steps_.Let(name, fmt::format("CASE WHEN {0} BETWEEN -{1:.0e} AND {1:.0e} THEN 0 "
                                      "WHEN {0} BETWEEN -{2} AND {2} THEN {0}::float8 END",
                                      value, least, kLargest));
}

std::string SqlRow::Flag(int input) {
  return numbers_[input] = steps_.Let(fmt::format("x{}", input + 1),
                                      fmt::format("{}::boolean::integer::float8", Value(input)));
}

std::string SqlRow::Level(int input) {
  std::string name = fmt::format("level{}", input + 1);
  if (steps_.Has(name)) return name;
  const bool may_be_a_number = std::ranges::all_of(
      inputs_[input].levels, [](const auto& level) { return std::ranges::any_of(level, IsDigit); });
  const std::string value = Value(input);
  return steps_.Let(name,
                    (may_be_a_number ? TextOfNumber(value) : value + "::text") + " COLLATE \"C\"");
}

std::string SqlRow::IsOneOf(int input, std::span<const std::string> levels) {
  Strings texts;
  for (const std::string& level : levels) {
    if (IsHashed(level)) {
      RefuseExport("sql",
                   fmt::format("column {}, since the model keeps only a hash of its values of over "
                               "{} bytes",
                               Quoted(inputs_[input].name), kMaxLevelBytes),
                   "Fit the model on shorter values, such as their md5.");
    }
    texts.push_back(SqlLiteral(level));
    if (!MayPrintOtherwise(level)) continue;
    // Read as the column's type, and printed as this session prints the column.
    texts.back() =
        fmt::format("CASE WHEN false THEN {} ELSE {} END::text", Value(input), texts.back());
  }
  return fmt::format("{} IN ({})", Level(input), Joined(texts, ", "));
}

std::string SqlRow::Presence(int input) {
  if (inputs_[input].kind == ColumnKind::kArray) {
    return fmt::format("array_ndims({})", Value(input));
  }
  if (const auto found = numbers_.find(input); found != numbers_.end()) return found->second;
  return inputs_[input].kind == ColumnKind::kNumber ? Number(input, 0, 1) : Level(input);
}

std::string SqlRow::HasAValue() {
  Strings tests;
  for (int input = 0; input < Count(inputs_); ++input) {
    if (inputs_[input].used) tests.push_back(Presence(input) + " IS NOT NULL");
  }
  return Joined(tests, " OR ");
}

}  // namespace granular
