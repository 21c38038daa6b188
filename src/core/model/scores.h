#pragma once

#include <array>
#include <memory_resource>
#include <vector>

#include "core/base/bytes.h"
#include "core/base/exact_sum.h"
#include "core/model/model.h"

// Tallies of how right a model's answers are. They merge exactly, in any order.
namespace granular {

// It can be copied as bytes.
class EstimateErrors {
 public:
  void Add(double truth, double estimate);
  void Merge(const EstimateErrors& other);

  // rmse, mae and r2, over this many rows.
  Figures Scores(int64_t rows) const;

 private:
  ExactSum squared_errors_;
  ExactSum absolute_errors_;
  ExactSum truths_;
  ExactSum squared_truths_;
};

// It can be copied as bytes.
class IntervalErrors {
 public:
  // `coverage` is what the interval aims at.
  void Add(double truth, Range interval, double coverage);
  void Merge(const IntervalErrors& other);

  // coverage, mean_width and interval_score; nothing unless each of this many rows had an interval.
  Figures Scores(int64_t rows) const;

 private:
  int64_t rows_ = 0;
  int64_t covered_ = 0;
  ExactSum widths_;
  ExactSum scores_;
};

// The area under the ROC curve. Log-odds that differ by less than 1/1024 may count as tied.
class RankingArea {
 public:
  explicit RankingArea(std::pmr::memory_resource* memory) : keys_(memory), counts_(memory) {}

  void Add(bool is_positive, double log_odds);
  void Merge(const RankingArea& other);
  void Save(ByteWriter& writer) const;
  void Load(ByteReader& reader);

  // NaN unless there are rows of both kinds.
  double value() const;

 private:
  // A key is twice the bin, plus 1 for a positive row.
  void AddRows(int key, int64_t rows);
  // The keys that have rows, in rising order, and how many.
  std::vector<std::array<int64_t, 2>> Counted() const;

  // A small group lists its rows, and a large one counts them by key.
  std::pmr::vector<int> keys_;
  std::pmr::vector<int64_t> counts_;
};

}  // namespace granular
