#include "core/table/screen.h"

#include <cmath>

#include "core/base/cancel.h"
#include "core/base/spelling.h"
#include "core/table/row_order.h"

namespace granular {
namespace {

constexpr int kMostNumberLikeLevels = 32;
constexpr int kLeastRowsToJudgeRepeats = 8;

// Digits with at most signs, separators and an exponent: '12.5', ' -12,5', '1 200', '3e8'.
bool ReadsAsNumber(std::string_view text) {
  const size_t start = text.find_first_not_of(" \t+-");
  if (start == std::string_view::npos) return false;
  text.remove_prefix(start);
  const size_t mark = text.find_first_of("eE");
  const auto is_digits = [](std::string_view part, const char* allowed) {
    return part.find_first_not_of(allowed) == std::string_view::npos &&
           part.find_first_of("0123456789") != std::string_view::npos;
  };
  return is_digits(text.substr(0, mark), "0123456789.,' \t\r") &&
         (mark == std::string_view::npos || is_digits(text.substr(mark + 1), "0123456789+- \t\r"));
}

bool HardlyRepeats(int64_t single, int64_t total) {
  return total >= kLeastRowsToJudgeRepeats && 10 * single > 8 * total;
}

// Equal rows that could hardly be equal by chance are copies, as a join makes them.
bool RepeatsOnlyInCopies(const Plan& plan, std::span<const SampledRow> rows, int64_t single,
                         int64_t total) {
  if (plan.inputs == 1 || !HardlyRepeats(single, total)) return false;
  std::vector<int> columns(plan.inputs + (plan.has_target() ? 1 : 0));
  std::iota(columns.begin(), columns.end(), 0);
  return AreSparse(rows, columns, plan.target_column());
}

std::string ScreenCategory(const Plan& plan, const Sample& sample, std::span<const SampledRow> rows,
                           int column) {
  const std::string& name = plan.columns[column].name;
  if (std::ranges::count(plan.options.categorical, name) > 0) return "";
  struct Tally {
    int64_t copies = 0;
    int64_t distinct = 0;
  };
  std::unordered_map<uint64_t, Tally> counts;
  for (const SampledRow& row : rows) {
    PollCancel();
    if (row.words[column] == kMissingWord) continue;
    // Rows that GROUP BY has counted name each value of a lone input once, however common it is.
    const bool is_counted = plan.inputs == 1 && row.counted > row.copies;
    Tally& count = counts[row.words[column]];
    count.copies += std::lround(row.copies) + (is_counted ? 1 : 0);
    ++count.distinct;
  }
  Tally total;
  Tally single;
  int64_t numbers = 0;
  for (const auto& [word, count] : counts) {
    PollCancel();
    total.copies += count.copies;
    total.distinct += count.distinct;
    single.copies += count.copies == 1 ? 1 : 0;
    single.distinct += count.distinct == 1 ? 1 : 0;
    numbers += ReadsAsNumber(sample.Bytes(word)) ? 1 : 0;
  }
  if (Count(counts) > kMostNumberLikeLevels && 10 * numbers >= int64_t{9} * Count(counts)) {
    throw Error(Fault::kWrongType,
                fmt::format("column {} is text, but its values read as numbers", Quoted(name)),
                "Cast it to numeric or, if the values are codes, name it in the option "
                "\"categorical\" or \"ignore\".");
  }
  if (plan.NamedInOptions(name)) return "";
  const bool hardly_repeats = HardlyRepeats(single.copies, total.copies) ||
                              RepeatsOnlyInCopies(plan, rows, single.distinct, total.distinct);
  return hardly_repeats ? "its text hardly ever repeats" : "";
}

}  // namespace

std::string ScreenInput(const Plan& plan, const Sample& sample, std::span<const SampledRow> rows,
                        int column) {
  const uint64_t first = rows.front().words[column];
  if (std::ranges::all_of(rows,
                          [&](const SampledRow& row) { return row.words[column] == first; })) {
    return first == kMissingWord ? "always missing" : "constant";
  }
  if (plan.columns[column].kind != ColumnKind::kCategory) return "";
  return ScreenCategory(plan, sample, rows, column);
}

}  // namespace granular
