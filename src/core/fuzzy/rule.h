#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace granular {

class Archive;

// A Gaussian membership function on one feature.
struct Term {
  int feature = 0;
  double center = 0;
  double sigma = 1;
};

struct Line {
  double intercept = 0;
  std::vector<double> slopes;  // one for each feature; none for a constant

  double slope(int feature) const { return slopes.empty() ? 0 : slopes[feature]; }
};

// A first-order Takagi-Sugeno-Kang rule. It fires with exp(log_weight) times the product of its
// terms, and the output is the mean of the rules' lines, weighted by their firing.
struct Rule {
  std::vector<Term> terms;  // by rising feature
  double log_weight = 0;
  std::vector<Line> lines;  // one for each output
  int64_t cluster = 0;  // in a cluster model, which has no lines, the id that it speaks for; from 1
};

constexpr int64_t ParameterCount(int64_t rules, int64_t features, int64_t outputs) {
  return rules * (features + 1) * (outputs + 2);
}

// From slopes followed by the intercept.
Line LineFrom(std::span<const double> coefficients);

void Transfer(Archive& archive, Term& term);
void Transfer(Archive& archive, Line& line);
void Transfer(Archive& archive, Rule& rule);

}  // namespace granular
