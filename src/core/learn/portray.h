#pragma once

#include <functional>
#include <utility>

#include "core/model/model.h"
#include "core/table/table.h"

// The steps that describing takes for rules of every type.
namespace granular {

// The rows that rules are observed on, and their features.
struct Observed {
  Table table;
  Matrix z;
};

Observed Observe(const Table& table, const Matrix& z);

// Each row's weight times its share in each rule.
using SharesOfRow = std::function<std::span<const double>(std::span<const double>)>;
Matrix ShareWeights(const Observed& observed, int rules, const SharesOfRow& shares_of);

struct Portraits {
  std::vector<Portrait> by_rule;  // without slopes
  double rows_matching;
};

// Conditions are chosen among `series`.
Portraits Portray(const Model& model, const Table& table, const Matrix& weights,
                  std::span<const int> series);

// Puts rules in the order of printing, and returns their portraits in that order.
template <class AnyRule>
std::vector<Portrait> SortForPrinting(std::vector<AnyRule>& rules,
                                      std::vector<Portrait> portraits) {
  std::vector<AnyRule> unsorted = std::exchange(rules, {});
  std::vector<Portrait> sorted;
  for (const int r : OrderBy(Count(unsorted), [&](int each) {
         return std::pair(portraits[each].conditions.empty(), -portraits[each].support);
       })) {
    rules.push_back(std::move(unsorted[r]));
    sorted.push_back(std::move(portraits[r]));
  }
  return sorted;
}

// The series of the features that have some sharpness; of very many, the sharpest.
std::vector<int> SharpestSeries(const Model& model, const Table& table,
                                std::span<const double> by_feature);

}  // namespace granular
