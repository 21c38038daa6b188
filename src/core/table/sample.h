#pragma once

#include <bit>
#include <cstdint>
#include <memory_resource>
#include <string>
#include <unordered_map>
#include <vector>

#include "core/base/error.h"
#include "core/base/hash.h"
#include "core/table/frequent_rows.h"
#include "core/table/plan.h"
#include "core/table/row_set.h"

namespace granular {

inline constexpr uint64_t kMissingWord = std::bit_cast<uint64_t>(kNaN);

struct SampledRow {
  Words words;
  double copies;       // that a uniform sample of the table would hold
  double weight;       // of all the table's rows that it stands for, in arbitrary units
  double counted = 0;  // the copies times the user's weight, or NaN if that is no whole number
};

// The state of a fit: a bounded sample of the rows that does not depend on their order, and merges
// exactly. Each distinct row has a priority made from its hash, and each label keeps the rows of
// lowest priority. A label's quota only ever falls, so a row that belongs in the final sample is
// never turned away and its copies are all counted. No floating-point sum is kept.
//
// All memory comes from the given resource, so that the host can free it without the destructor.
// The plan is passed to each call because groups share it.
class Sample {
 public:
  Sample(const Plan& plan, std::pmr::memory_resource* memory);

  // `row` has a cell for each of the plan's columns.
  void Add(const Plan& plan, Row row);
  void Skip(int64_t rows = 1) { skipped_ += rows; }
  void Merge(const Plan& plan, const Sample& other);

  // Drops the rows that are over quota. It never changes what later calls give.
  void Trim(const Plan& plan);

  // The sample, in no particular order. Valid until it is changed.
  std::vector<SampledRow> Draw(const Plan& plan);

  // The text, or the array's bytes, behind a word.
  std::string_view Bytes(uint64_t word) const { return dictionary_.at(word); }
  int ArrayLength(int column) const { return lengths_[column]; }
  int64_t RowsWithLabel(uint64_t word) const { return strata_.at(word).rows; }
  int64_t rows_usable() const;
  int64_t rows_skipped() const { return skipped_; }
  size_t capacity() const { return capacity_; }

  // In sample_format.cpp. Save needs a trimmed sample, and Load a new one.
  void Save(const Plan& plan, WireWriter& writer) const;
  void Load(const Plan& plan, WireReader& reader);

 private:
  class CellParser;

  // The rows of one label, or all rows if there are no labels.
  struct Stratum {
    int64_t rows = 0;
    double cutoff = kInfinity;  // the lowest priority that was turned away
  };

  static uint64_t LabelOf(const Plan& plan, Words words) {
    return plan.label_column() < 0 ? 0 : words[plan.label_column()];
  }
  static double PriorityOf(const Plan& plan, const RowSet::Entry& row);

  Stratum& StratumOf(const Plan& plan, uint64_t word);
  void SetArrayLength(const Plan& plan, int column, int length);
  void SetCapacity(const Plan& plan);
  uint64_t WordOf(const Plan& plan, int column, const Cell& cell, std::string_view& bytes,
                  std::string& storage);
  bool Offer(const Plan& plan, const Stratum& stratum, const RowSet::Entry& row);
  size_t Quota() const;
  size_t Slack() const { return capacity_ + capacity_ / 2 + 2 * strata_.size(); }
  void TrimIfFull(const Plan& plan);
  void CopyTexts(const Plan& plan, Words words, const Sample& from);
  void DropUnusedTexts(const Plan& plan);

  size_t capacity_ = 0;
  int64_t skipped_ = 0;
  std::pmr::vector<int> lengths_;  // for each column; 0 until an array is seen
  std::pmr::unordered_map<uint64_t, Stratum> strata_;
  std::pmr::unordered_map<uint64_t, std::pmr::string> dictionary_;
  RowSet rows_;
  FrequentRows turned_away_;
};

}  // namespace granular
