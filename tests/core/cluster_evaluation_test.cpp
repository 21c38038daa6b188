#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include "core/cluster/validity.h"
#include "core/model/confusion.h"
#include "core/model/scores.h"
#include "support.h"

namespace granular::test {
namespace {

// The expected figures are those of scikit-learn, and of NumPy for the indices that it lacks.
TEST(Validity, MatchesTheReference) {
  WeightedRows rows{{7, 2}, {1, 1, 1, 1, 1, 2, 1}};
  std::ranges::copy(std::array{0, 0, 1, 0, 0, 2, 5, 5, 6, 4, 7, 7, 12, 0}, rows.z.data());
  const std::array clusters = {0, 0, 0, 1, 1, 1, 2};
  Matrix memberships(7, 3, 0.1);
  for (int i = 0; i < 7; ++i) memberships[i][clusters.at(i)] = 0.8;
  const Figures figures = ValidityIndices(rows, memberships);
  EXPECT_NEAR(figures.at("silhouette"), 0.6386969829919902, 1e-12);
  EXPECT_NEAR(figures.at("davies_bouldin"), 0.281388550483882, 1e-12);
  EXPECT_NEAR(figures.at("dunn"), 1.8439088914585775, 1e-12);
  EXPECT_NEAR(figures.at("xie_beni"), 0.044163433006162975, 1e-12);
  EXPECT_NEAR(figures.at("homogeneity"), 1.1504393062568614, 1e-12);
  EXPECT_NEAR(figures.at("separation"), 8.483661242694204, 1e-12);
}

TEST(Validity, PairAgreementMatchesTheReference) {
  Confusion confusion(std::pmr::get_default_resource());
  const std::string labels = "aabbbccc";
  const std::string answers = "00011112";
  for (size_t i = 0; i < labels.size(); ++i)
    confusion.Add(labels.substr(i, 1), answers.substr(i, 1));
  const Figures figures = confusion.PairAgreement();
  EXPECT_NEAR(figures.at("rand"), 0.6428571428571429, 1e-12);
  EXPECT_NEAR(figures.at("adjusted_rand"), 0.13043478260869565, 1e-12);
  EXPECT_NEAR(figures.at("fowlkes_mallows"), 0.3779644730092272, 1e-12);
}

TEST(Scores, AHugeOffsetDoesNotHarmR2) {
  EstimateErrors errors;
  for (const double y : {1, 2, 4}) errors.Add(1e13 + y, 1e13 + y + 0.5);
  EXPECT_NEAR(errors.Scores(3).at("r2"), 1 - 0.75 / (14.0 / 3), 1e-12);
}

RC_GTEST_PROP(ExactSum, TermsOfAnySizeCancelExactly, (uint64_t seed)) {
  Random random(seed);
  const auto draw = [&] { return std::ldexp(random.Normal(), random.Index(2090) - 1074); };
  const double kept = draw();
  ExactSum sum;
  ExactSum opposite;
  sum.Add(kept);
  for (int i = 0; i < 100; ++i) {
    const double term = draw();
    sum.Add(term);
    opposite.Add(-term);
  }
  sum.Merge(opposite);
  RC_ASSERT(sum.value() == kept);
}

}  // namespace
}  // namespace granular::test
