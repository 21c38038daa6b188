#pragma once

#include <array>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/grid.h"
#include "core/kernels/scaling.h"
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

  std::span<const double> unclamped() const { return scales_.Of(FeatureScales::kUnclamped); }
  std::span<const double> for_conditions() const { return scales_.Of(FeatureScales::kInRange); }
  std::span<const double> for_lines() const { return scales_.Of(FeatureScales::kInReach); }
  // As for conditions, but NaN where the value is missing or the level is unknown.
  std::span<const double> with_gaps() const { return scales_.Of(FeatureScales::kWithGaps); }
  bool saw_new_level() const { return saw_new_level_; }
  // As `unclamped`, but a number that is not plausible stands as it is, and not as missing.
  std::span<const double> WithWildValues();

  // Every row of a table: all features as conditions see them, or one feature with no clamping.
  Matrix EncodeTable(const Table& table) const;
  Matrix EncodeTableWithGaps(const Table& table) const;
  std::vector<double> EncodeUnclamped(int feature, const Table& table, int first_row = 0) const;

 private:
  // What a category's value is, if not the index of the feature that it sets.
  static constexpr int kSetsNoFeature = -1;
  static constexpr int kUnknown = -2;
  static constexpr int kMissing = -3;

  // A feature, and the input that it reads.
  struct Link {
    int feature;
    int input;
  };

  // As in the sample, a level is known by its hash.
  struct Level {
    uint64_t hash = 0;
    int code = kUnknown;  // which marks a free slot
  };

  static double Indicator(int feature, int code) {
    // By a table, since a branch on the level would often be mispredicted.
    static constexpr std::array<double, 3> kValues = {0, 1, kNaN};
    return kValues[(code == feature ? 1 : 0) + (code < kSetsNoFeature ? 2 : 0)];
  }

  void Prepare(int feature);
  int CodeOf(int input, const Cell& cell);
  double OtherValue(int feature, const Cell& cell);
  size_t SlotOf(uint64_t hash) const;
  void SetCode(int input, std::string_view level, int code);
  int FeatureSetBy(int input, std::string_view level) const;
  double RawValue(int feature, double number, int code) const;
  std::vector<double> RawValues(int feature, const Table& table, int first_row) const;

  std::span<const Input> inputs_;
  std::span<const Feature> features_;
  std::vector<Level> levels_;  // of all inputs, by open addressing
  std::vector<Range> ranges_;  // scaled

  std::vector<int> coded_inputs_;  // categories and arrays
  std::vector<Link> plain_;        // numbers that are only scaled
  std::vector<Link> indicators_;   // of levels
  std::vector<Link> others_;
  std::vector<int> codes_;
  std::string level_storage_;
  FeatureScales scales_;
  bool saw_new_level_ = false;
  std::vector<std::pair<int, double>> wild_;
  std::vector<double> with_wild_;
};

}  // namespace granular
