#include "core/model/scores.h"

#include "core/base/cancel.h"

namespace granular {
namespace {

constexpr int kBinsPerUnit = 1024;
constexpr int kMostLogOdds = 64;
constexpr int kRankingKeys = 2 * (2 * kMostLogOdds * kBinsPerUnit + 1);
constexpr int kMostListedRows = 32768;

double UnlessOverflowed(const ExactSum& sum) { return sum.value() < kLargest ? sum.value() : kNaN; }

}  // namespace

void EstimateErrors::Add(double truth, double estimate) {
  const double error = ClampFinite(truth - estimate);
  squared_errors_.Add(ClampFinite(Square(error)));
  absolute_errors_.Add(std::abs(error));
  truths_.Add(truth);
  squared_truths_.AddProduct(truth, truth);
}

void EstimateErrors::Merge(const EstimateErrors& other) {
  squared_errors_.Merge(other.squared_errors_);
  absolute_errors_.Merge(other.absolute_errors_);
  truths_.Merge(other.truths_);
  squared_truths_.Merge(other.squared_truths_);
}

Figures EstimateErrors::Scores(int64_t rows) const {
  // The scatter is the sum of squares less sum^2 / n. With sum = high + low = n mean + rest, the
  // large parts cancel exactly, so a target with a huge offset loses nothing.
  const auto n = static_cast<double>(rows);
  const double high = truths_.value();
  const double mean = high / n;
  ExactSum low = truths_;
  low.Add(-high);
  ExactSum rest = truths_;
  rest.AddProduct(-n, mean);
  ExactSum sum = squared_truths_;
  sum.AddProduct(-mean, high);
  sum.AddProduct(-mean, low.value());
  sum.AddProduct(-mean, rest.value());
  const double scatter = sum.value() - Square(rest.value()) / n;

  const double squares = UnlessOverflowed(squared_errors_);
  const bool varies = scatter > 1e-30 * UnlessOverflowed(squared_truths_);
  return {{"rmse", std::sqrt(squares / n)},
          {"mae", UnlessOverflowed(absolute_errors_) / n},
          {"r2", varies ? 1 - squares / scatter : kNaN}};
}

void IntervalErrors::Add(double truth, Range interval, double coverage) {
  ++rows_;
  covered_ += interval.Contains(truth) ? 1 : 0;
  widths_.Add(ClampFinite(interval.high - interval.low));
  scores_.Add(ClampFinite(IntervalScore(interval, truth, coverage)));
}

void IntervalErrors::Merge(const IntervalErrors& other) {
  rows_ += other.rows_;
  covered_ += other.covered_;
  widths_.Merge(other.widths_);
  scores_.Merge(other.scores_);
}

Figures IntervalErrors::Scores(int64_t rows) const {
  if (rows != rows_) return {};
  const auto n = static_cast<double>(rows);
  return {{"coverage", static_cast<double>(covered_) / n},
          {"mean_width", UnlessOverflowed(widths_) / n},
          {"interval_score", UnlessOverflowed(scores_) / n}};
}

void RankingArea::AddRows(int key, int64_t rows) {
  if (counts_.empty()) {
    if (Count(keys_) + rows <= kMostListedRows) {
      keys_.insert(keys_.end(), rows, key);
      return;
    }
    counts_.resize(kRankingKeys);
    for (const int listed : keys_) ++counts_[listed];
    keys_.clear();
  }
  counts_[key] += rows;
}

void RankingArea::Add(bool is_positive, double log_odds) {
  const double place = Range{-kMostLogOdds, kMostLogOdds}.Clamp(log_odds) + kMostLogOdds;
  AddRows(2 * static_cast<int>(place * kBinsPerUnit) + (is_positive ? 1 : 0), 1);
}

std::vector<std::array<int64_t, 2>> RankingArea::Counted() const {
  PollCancel();
  std::vector<std::array<int64_t, 2>> counted;
  std::vector<int> keys(keys_.begin(), keys_.end());
  std::ranges::sort(keys);
  for (const int key : keys) {
    if (counted.empty() || counted.back()[0] != key) counted.push_back({key, 0});
    ++counted.back()[1];
  }
  for (int key = 0; key < Count(counts_); ++key) {
    if (counts_[key] > 0) counted.push_back({key, counts_[key]});
  }
  return counted;
}

void RankingArea::Merge(const RankingArea& other) {
  for (const auto [key, rows] : other.Counted()) AddRows(static_cast<int>(key), rows);
}

void RankingArea::Save(ByteWriter& writer) const { writer.PutAll(Counted()); }

void RankingArea::Load(ByteReader& reader) {
  std::vector<std::array<int64_t, 2>> counted;
  reader.GetAll(counted);
  for (const auto [key, rows] : counted) AddRows(static_cast<int>(key), rows);
}

double RankingArea::value() const {
  double negatives = 0;
  WeightedMean outranked;
  std::array<int64_t, 2> last_negative = {-1, 0};
  for (const auto [key, rows] : Counted()) {
    if (key % 2 == 0) {
      negatives += static_cast<double>(rows);
      last_negative = {key, rows};
    } else {
      const int64_t tied = last_negative[0] == key - 1 ? last_negative[1] : 0;
      outranked.Add(negatives - static_cast<double>(tied) / 2, static_cast<double>(rows));
    }
  }
  return negatives > 0 && outranked.weight() > 0 ? outranked.value() / negatives : kNaN;
}

}  // namespace granular
