#include "core/model/confusion.h"

#include <cmath>

#include "core/base/cancel.h"
#include "core/base/limits.h"

namespace granular {
namespace {

template <class Map>
auto& EntryOf(Map& map, std::string_view key) {
  const auto found = map.find(key);
  return found != map.end() ? found->second : map[std::pmr::string(key)];
}

template <class Visit>
void ForEachCell(const Confusion& confusion, Visit visit) {
  for (const auto& [label, answers] : confusion.counts()) {
    PollCancel();
    for (const auto& [answer, rows] : answers) visit(label, answer, rows);
  }
}

double Pairs(int64_t rows) { return static_cast<double>(rows) * static_cast<double>(rows - 1) / 2; }

}  // namespace

int64_t& Confusion::CountOf(std::string_view label, std::string_view answer) {
  int64_t& count = EntryOf(EntryOf(counts_, label), answer);
  if (count == 0 && ++cells_ > kMaxConfusionCells) {
    throw Error(Fault::kOverLimit,
                fmt::format("the label column and the model's answers make over {} different pairs",
                            kMaxConfusionCells),
                "Evaluate against a column that has fewer values.");
  }
  return count;
}

void Confusion::Add(std::string_view label, std::string_view answer, int64_t rows) {
  CountOf(label, answer) += rows;
}

void Confusion::Merge(const Confusion& other) {
  ForEachCell(other, [&](auto& label, auto& answer, int64_t rows) { Add(label, answer, rows); });
}

void Confusion::Save(ByteWriter& writer) const {
  writer.Put(cells_);
  ForEachCell(*this, [&](auto& label, auto& answer, int64_t rows) {
    writer.PutAll(label);
    writer.PutAll(answer);
    writer.Put(rows);
  });
}

void Confusion::Load(ByteReader& reader) {
  std::string label;
  std::string answer;
  for (auto left = reader.Get<int64_t>(); left > 0; --left) {
    PollCancel();
    reader.GetAll(label);
    reader.GetAll(answer);
    Add(label, answer, reader.Get<int64_t>());
  }
}

std::map<std::string_view, Confusion::Totals> Confusion::TotalsByText() const {
  std::map<std::string_view, Totals> totals;
  ForEachCell(*this, [&](auto& label, auto& answer, int64_t rows) {
    totals[label].as_label += rows;
    totals[answer].as_answer += rows;
    if (label == answer) totals[label].as_both = rows;
  });
  return totals;
}

std::map<std::string, double> Confusion::PairAgreement() const {
  int64_t total = 0;
  double both = 0;
  ForEachCell(*this, [&](auto& /*label*/, auto& /*answer*/, int64_t rows) {
    total += rows;
    both += Pairs(rows);
  });
  double same_label = 0;
  double same_answer = 0;
  for (const auto& [text, totals] : TotalsByText()) {
    same_label += Pairs(totals.as_label);
    same_answer += Pairs(totals.as_answer);
  }
  const double disputed = same_label + same_answer - 2 * both;
  const double by_chance = same_label * same_answer / Pairs(total);
  const double most = (same_label + same_answer) / 2;
  return {{"rand", disputed == 0 ? 1 : 1 - disputed / Pairs(total)},
          {"adjusted_rand", disputed == 0 ? 1 : (both - by_chance) / (most - by_chance)},
          {"fowlkes_mallows", both == 0 ? 0 : both / std::sqrt(same_label * same_answer)}};
}

}  // namespace granular
