#pragma once

#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "core/base/grid.h"
#include "core/table/feature.h"

namespace granular {

struct Table;

// Turns a row into features. The inputs and features must outlive it.
class Encoder {
 public:
  // Refuses a level that its input lacks, or that two features share.
  Encoder(std::span<const Input> inputs, std::span<const Feature> features);

  // `row` has a cell for each input. False if every used input is missing.
  bool Encode(Row row);

  std::span<const double> unclamped() const { return unclamped_; }
  std::span<const double> for_conditions() const { return for_conditions_; }
  std::span<const double> for_lines() const { return for_lines_; }
  // As for conditions, but NaN where the value is missing or the level is unknown.
  std::span<const double> with_gaps() const { return with_gaps_; }
  bool saw_new_level() const { return saw_new_level_; }

  // Every row of a table: all features as conditions see them, or one feature with no clamping.
  Matrix EncodeTable(const Table& table) const;
  Matrix EncodeTableWithGaps(const Table& table) const;
  std::vector<double> EncodeUnclamped(int feature, const Table& table, int first_row = 0) const;

 private:
  // What a category's value is, if not the index of the feature that it sets.
  static constexpr int kSetsNoFeature = -1;
  static constexpr int kUnknown = -2;
  static constexpr int kMissing = -3;

  int FeatureSetBy(int input, std::string_view level) const;
  double RawValue(int feature, double number, int code) const;
  std::vector<double> RawValues(int feature, const Table& table, int first_row) const;

  std::span<const Input> inputs_;
  std::span<const Feature> features_;
  std::vector<std::unordered_map<std::string_view, int>> level_features_;  // for each input
  std::vector<Range> ranges_;                                              // scaled
  std::vector<Range> reaches_;

  std::vector<int> codes_;
  std::string level_storage_;
  std::vector<double> unclamped_;
  std::vector<double> for_conditions_;
  std::vector<double> for_lines_;
  std::vector<double> with_gaps_;
  bool saw_new_level_ = false;
};

}  // namespace granular
