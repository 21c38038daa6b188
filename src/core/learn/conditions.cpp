#include "core/learn/conditions.h"

#include <bit>

#include "core/base/cancel.h"
#include "core/learn/share_profile.h"

namespace granular {
namespace {

constexpr int kMostConditions = 4;
// Ranges run from the 5th to the 95th percentile. Several together can lose too many of a group's
// own rows, and are then widened.
// The last two give conditions that only most of those rows meet, to tell twins apart.
constexpr std::array kTails = {0.05, 0.025, 0.01, 0.002, 0.12, 0.24};
constexpr size_t kWidenings = 4;
constexpr double kLeastOwnShare = 0.83;
// A condition is worth printing if it turns away this share of the other groups' rows that still
// match, and those are not next to nothing beside the group's own.
constexpr double kLeastExcluded = 0.25;
constexpr double kLeastExcludedPerOwn = 0.08;

class RowMask {
 public:
  template <class Predicate>
  RowMask(int rows, Predicate is_in) : words_((rows + 63) / 64) {
    for (int i = 0; i < rows; ++i) words_[i / 64] |= static_cast<uint64_t>(is_in(i)) << (i % 64);
  }

  bool Has(int row) const { return (words_[row / 64] >> (row % 64) & 1) != 0; }

  RowMask& operator&=(const RowMask& other) {
    std::ranges::transform(words_, other.words_, words_.begin(), std::bit_and());
    return *this;
  }

  double CountShared(const RowMask& other) const {
    return std::transform_reduce(words_.begin(), words_.end(), other.words_.begin(), 0, std::plus(),
                                 [](uint64_t a, uint64_t b) { return std::popcount(a & b); });
  }
  bool operator==(const RowMask&) const = default;
  double size() const { return CountShared(*this); }

 private:
  std::vector<uint64_t> words_;
};

struct Candidate {
  Condition condition;
  RowMask rows;
};

Candidate RangeCandidate(const ShareProfile& profile, Range range, Condition condition) {
  condition.range = range;
  condition.grade = profile.GradeOf(range);
  const std::vector<double>& values = profile.series().values;
  const bool missing = condition.missing;
  return {std::move(condition), RowMask(Count(values), [&](int i) {
            return missing
                       ? !(values[i] < range.low || values[i] > range.high)
                       : static_cast<bool>((values[i] >= range.low) & (values[i] <= range.high));
          })};
}

// Leaves out the levels that the group has least of, as long as they hold at most `tail` of it.
std::optional<Candidate> LevelCandidate(const Table& table, const Series& series,
                                        const Matrix& weights, int group, double tail,
                                        Condition condition) {
  std::vector<double> own(series.levels.size());
  std::vector<double> all(series.levels.size());
  for (int i = 0; i < table.rows(); ++i) {
    if (std::isnan(series.values[i])) continue;
    own[static_cast<int>(series.values[i])] += weights[i][group];
    all[static_cast<int>(series.values[i])] += table.weights[i];
  }
  const double own_total = std::reduce(own.begin(), own.end());
  const double usual_rate = own_total / std::reduce(all.begin(), all.end());
  const auto rate = [&](int level) { return all[level] > 0 ? own[level] / all[level] : 0; };
  std::vector<bool> kept(own.size(), true);
  double budget = 2 * tail * own_total;
  for (const int level : OrderBy(Count(own), rate)) {
    if (rate(level) > usual_rate / (condition.mostly ? 1 : 2) || (budget -= own[level]) < 0) break;
    kept[level] = false;
  }
  for (int level = 0; level < Count(own); ++level) {
    (kept[level] ? condition.one_of : condition.none_of).push_back(series.levels[level]);
  }
  if (condition.one_of.empty()) return std::nullopt;
  const bool negate = condition.one_of.size() > 3 && !condition.none_of.empty() &&
                      condition.none_of.size() < condition.one_of.size();
  (negate ? condition.one_of : condition.none_of).clear();
  const bool missing = condition.missing;
  return Candidate{std::move(condition), RowMask(table.rows(), [&](int i) -> bool {
                     const double level = series.values[i];
                     return std::isnan(level) ? missing : kept[static_cast<int>(level)];
                   })};
}

// Makes the candidate conditions of any group, for any of kTails.
class Candidates {
 public:
  Candidates(const Table& table, const Matrix& weights, std::span<const int> series)
      : table_(table), weights_(weights) {
    for (const int index : series) profiles_.emplace_back(table.series[index], weights);
    ranges_.fill(std::vector<std::vector<Range>>(profiles_.size()));
  }

  std::vector<Candidate> For(int group, size_t widening) {
    const double tail = kTails.at(widening);
    std::vector<Candidate> candidates;
    for (size_t s = 0; s < profiles_.size(); ++s) {
      PollCancel();
      const Series& series = profiles_[s].series();
      const double missing = profiles_[s].MissingShare(group);
      Condition condition;
      condition.input = series.input;
      condition.element = series.element;
      condition.missing = missing > tail;
      condition.mostly = widening >= kWidenings;
      if (missing > 1 - 2 * tail) {
        const auto is_missing = [&](int i) { return std::isnan(series.values[i]); };
        candidates.push_back({condition, RowMask(table_.rows(), is_missing)});
      } else if (series.is_category()) {
        auto candidate = LevelCandidate(table_, series, weights_, group, tail, condition);
        if (candidate) candidates.push_back(std::move(*candidate));
      } else if (!std::isnan(missing)) {
        std::vector<Range>& ranges = ranges_.at(widening)[s];
        if (ranges.empty()) ranges = profiles_[s].Ranges(tail, table_.inputs[series.input].unit);
        candidates.push_back(RangeCandidate(profiles_[s], ranges[group], condition));
      }
    }
    return candidates;
  }

 private:
  const Table& table_;
  const Matrix& weights_;
  std::vector<ShareProfile> profiles_;
  std::array<std::vector<std::vector<Range>>, kTails.size()> ranges_;  // by series, then group
};

struct Selection {
  std::vector<Condition> conditions;
  RowMask rows;
};

// Greedily, by how many of the other groups' rows a condition turns away for each of its own.
// It goes on, if it can, until the rows that match are not those of an earlier group.
Selection Select(std::span<const Candidate> candidates, const RowMask& own, int rows,
                 std::span<const RowMask> taken) {
  Selection selection{{}, RowMask(rows, [](int) { return true; })};
  while (Count(selection.conditions) < kMostConditions) {
    RowMask own_left = selection.rows;
    own_left &= own;
    const double kept = own_left.size();
    const double others = selection.rows.size() - kept;
    const bool forced = std::ranges::count(taken, selection.rows) > 0;
    const Candidate* best = nullptr;
    double best_gain = -kInfinity;
    for (const Candidate& candidate : candidates) {
      const double still_own = candidate.rows.CountShared(own_left);
      const double excluded = others - (candidate.rows.CountShared(selection.rows) - still_own);
      const double gain =
          excluded / std::max(others, 1.0) - (kept - still_own) / std::max(kept, 1.0);
      const bool worthwhile = gain >= kLeastExcluded && excluded >= kLeastExcludedPerOwn * kept;
      if (gain <= best_gain || !(worthwhile || forced)) continue;
      if (!selection.conditions.empty() && excluded <= 0) continue;
      if (candidate.rows.CountShared(kept > 0 ? own_left : selection.rows) == 0) continue;
      best = &candidate;
      best_gain = gain;
    }
    if (best == nullptr) break;
    selection.conditions.push_back(best->condition);
    selection.rows &= best->rows;
  }
  return selection;
}

// The share of a group's weight among `rows` that meets a candidate.
double WeightKept(const Matrix& weights, int group, const RowMask& rows, const RowMask& candidate) {
  WeightedMean kept;
  for (int i = 0; i < weights.rows(); ++i) {
    if (rows.Has(i)) kept.Add(candidate.Has(i) ? 1 : 0, weights[i][group]);
  }
  return kept.value();
}

// Two groups can span the same rows and lean to different ends of them. This adds, or narrows to,
// the condition that most of the group meets and least of its twin does. False if there is none.
bool SetApart(Selection& selection, Candidates& maker, const Matrix& weights, int group, int twin) {
  std::optional<Candidate> best;
  double best_gain = -kInfinity;
  const auto place_of = [&](const Condition& condition) {
    return std::ranges::find_if(selection.conditions, [&](const Condition& other) {
      return other.input == condition.input && other.element == condition.element;
    });
  };
  for (size_t narrowing = kWidenings; narrowing < kTails.size(); ++narrowing) {
    for (Candidate& candidate : maker.For(group, narrowing)) {
      PollCancel();
      const auto place = place_of(candidate.condition);
      const bool fits = place == selection.conditions.end()
                            ? Count(selection.conditions) < kMostConditions
                            : !place->mostly;
      if (!fits || candidate.rows.CountShared(selection.rows) == selection.rows.size()) continue;
      const double kept = WeightKept(weights, group, selection.rows, candidate.rows);
      const double gain = kept - WeightKept(weights, twin, selection.rows, candidate.rows);
      if (kept <= 0.5 || gain <= best_gain) continue;
      best = std::move(candidate);
      best_gain = gain;
    }
  }
  if (!best) return false;
  const auto place = place_of(best->condition);
  (place == selection.conditions.end() ? selection.conditions.emplace_back() : *place) =
      best->condition;
  selection.rows &= best->rows;
  return true;
}

}  // namespace

ChosenConditions ChooseConditions(const Table& table, const Matrix& weights,
                                  std::span<const int> candidates) {
  const int groups = weights.columns();
  if (groups == 1) return {{{}}, 1};
  std::vector<int> owners;
  std::vector<int> sizes(groups);
  for (int i = 0; i < table.rows(); ++i) ++sizes[owners.emplace_back(ArgMax(weights[i]))];

  Candidates maker(table, weights, candidates);
  ChosenConditions chosen{std::vector<std::vector<Condition>>(groups)};
  WeightedMean matching;
  std::vector<RowMask> taken;
  const std::vector<int> order = OrderBy(groups, [&](int each) { return -sizes[each]; });
  for (const int group : order) {
    const RowMask own(table.rows(), [&](int i) { return owners[i] == group; });
    for (size_t widening = 0; widening < kWidenings; ++widening) {
      Selection selection = Select(maker.For(group, widening), own, table.rows(), taken);
      const bool keeps_enough = selection.rows.CountShared(own) >= kLeastOwnShare * sizes[group];
      if (!keeps_enough && widening + 1 < kWidenings) continue;
      for (bool goes_on = true; goes_on;) {
        const auto twin = std::ranges::find(taken, selection.rows);
        goes_on = twin != taken.end() &&
                  SetApart(selection, maker, weights, group, order[twin - taken.begin()]);
      }
      for (int i = 0; i < table.rows(); ++i) {
        if (own.Has(i)) matching.Add(selection.rows.Has(i) ? 1 : 0, table.weights[i]);
      }
      taken.push_back(selection.rows);
      chosen.by_group[group] = std::move(selection.conditions);
      break;
    }
  }
  chosen.rows_matching = matching.value();
  return chosen;
}

}  // namespace granular
