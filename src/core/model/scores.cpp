#include "core/model/scores.h"

#include "core/base/cancel.h"

namespace granular {
namespace {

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

void RankingArea::Add(bool is_positive, double log_odds) {
  constexpr double kBinsPerUnit = 1024;
  constexpr Range kLogOdds{-64, 64};
  ++counts_[std::lround(kLogOdds.Clamp(log_odds) * kBinsPerUnit)][is_positive ? 1 : 0];
}

void RankingArea::Merge(const RankingArea& other) {
  for (const auto& [bin, counts] : other.counts_) {
    PollCancel();
    std::array<int64_t, 2>& ours = counts_[bin];
    ours = {ours[0] + counts[0], ours[1] + counts[1]};
  }
}

void RankingArea::Save(ByteWriter& writer) const {
  writer.Put(counts_.size());
  for (const auto& [bin, counts] : counts_) {
    writer.Put(bin);
    writer.Put(counts);
  }
}

void RankingArea::Load(ByteReader& reader) {
  for (auto left = reader.Get<size_t>(); left > 0; --left) {
    const auto bin = reader.Get<int64_t>();
    counts_[bin] = reader.Get<std::array<int64_t, 2>>();
  }
}

double RankingArea::value() const {
  double negatives = 0;
  WeightedMean outranked;
  for (const auto& [bin, counts] : counts_) {
    outranked.Add(negatives + static_cast<double>(counts[0]) / 2, static_cast<double>(counts[1]));
    negatives += static_cast<double>(counts[0]);
  }
  return negatives > 0 && outranked.weight() > 0 ? outranked.value() / negatives : kNaN;
}

}  // namespace granular
