#include "core/table/sample.h"

#include <cmath>

#include "core/base/cancel.h"
#include "core/base/limits.h"
#include "core/base/spelling.h"

namespace granular {
namespace {

// What a text may take in the dictionary, with its bookkeeping.
constexpr int64_t kTextBytes = kMaxLevelBytes + 80;

// One row on its way in. Shared by all groups, since a backend adds one row at a time.
struct Scratch {
  void Grow(size_t columns) {
    bytes.resize(columns);
    storage.resize(columns);
    words.resize(columns);
  }

  std::vector<uint64_t> words;
  std::vector<std::string_view> bytes;
  std::vector<std::string> storage;
};

double WeightOf(const Plan& plan, Words words) {
  return plan.options.weight ? std::bit_cast<double>(words.back()) : 1;
}

// Below this floor priorities would overflow and tie, and a cutoff at the tie would keep no row.
double DrawingWeight(const Plan& plan, Words words) {
  return std::max(WeightOf(plan, words), 1e-300);
}

// False for a row to skip; an error for a row that shows the call to be wrong.
bool IsUsable(const Plan& plan, Row row) {
  if (const int column = plan.weight_column(); column >= 0) {
    const double weight = row[column].number;
    if (weight < 0 || std::isinf(weight)) {
      throw Error(Fault::kBadArgument,
                  fmt::format("weight {} must be finite and zero or more, not {}",
                              Quoted(plan.columns[column].name), weight),
                  "Filter such rows out, or correct their weights.");
    }
    if (!(weight > 0)) return false;
  }
  if (!plan.has_target()) return true;
  const Cell& target = row[plan.target_column()];
  const std::string& name = plan.columns[plan.target_column()].name;
  if (plan.task == Task::kClassifier) {
    if (target.text.size() > kMaxLabelBytes) {
      throw Error(
          Fault::kOverLimit,
          fmt::format("target {} has a label of over {} bytes", Quoted(name), kMaxLabelBytes),
          "Use shorter labels.");
    }
    return target.has_text();
  }
  if (!std::isfinite(target.number)) return false;
  if (plan.options.log_target && target.number < 0) {
    throw Error(Fault::kBadArgument,
                fmt::format(R"(option "target_scale" is "log", but target {} has the value {})",
                            Quoted(name), target.number),
                "Filter out the negative values, or remove the option.");
  }
  return true;
}

std::string_view CanonicalBytes(std::span<const double> elements, std::string& storage) {
  storage.resize(elements.size_bytes());
  for (size_t i = 0; i < elements.size(); ++i) {
    SetWordAt(&storage[i * sizeof(double)], std::bit_cast<uint64_t>(Canonical(elements[i])));
  }
  return storage;
}

}  // namespace

// Priority sampling (Duffield, Lund and Thorup): heavy rows stay.
double Sample::PriorityOf(const Plan& plan, const RowSet::Entry& row) {
  const double uniform = ToUnitInterval(SplitMix(row.hash, 1));
  return plan.options.weight ? uniform / DrawingWeight(plan, row.words) : uniform;
}

Sample::Sample(const Plan& plan, std::pmr::memory_resource* memory)
    : lengths_(plan.columns.size(), 0, memory),
      strata_(memory),
      dictionary_(memory),
      rows_(plan.columns.size(), memory),
      turned_away_(memory) {
  SetCapacity(plan);
}

void Sample::SetCapacity(const Plan& plan) {
  int64_t row_bytes = 0;
  int64_t inputs = 0;
  for (int i = 0; i < Count(plan.columns); ++i) {
    row_bytes += int64_t{8} * (1 + lengths_[i]);
    if (i >= plan.inputs) continue;
    if (plan.columns[i].kind != ColumnKind::kNumber) row_bytes += kTextBytes;
    inputs += std::max(lengths_[i], 1);
  }
  if (inputs > kMaxInputs) {
    throw Error(Fault::kOverLimit,
                fmt::format("the row has {} inputs, and the limit is {}", inputs, kMaxInputs),
                "Each array element is an input. Choose columns with the option \"inputs\".");
  }
  capacity_ = std::min<int64_t>(plan.options.sample, kSampleBytes / (row_bytes + 16));
}

void Sample::SetArrayLength(const Plan& plan, int column, int length) {
  if (length == 0 || length == lengths_[column]) return;
  if (lengths_[column] != 0) {
    throw Error(Fault::kBadData,
                fmt::format("column {} has arrays of {} and of {} elements",
                            Quoted(plan.columns[column].name), std::min(length, lengths_[column]),
                            std::max(length, lengths_[column])),
                "Pad the arrays with NULL to one length, or name the column in option \"ignore\".");
  }
  lengths_[column] = length;
  SetCapacity(plan);
}

Sample::Stratum& Sample::StratumOf(const Plan& plan, uint64_t word) {
  if (plan.label_column() < 0 && !strata_.empty()) return strata_.begin()->second;
  Stratum& stratum = strata_[word];
  if (Count(strata_) > kMaxLabels) {
    throw Error(Fault::kOverLimit,
                fmt::format("target {} has more than {} labels",
                            Quoted(plan.columns[plan.target_column()].name), kMaxLabels),
                "Group the labels, or use granular.fit_regressor if the target is a quantity.");
  }
  return stratum;
}

// Sets `bytes` to what the word stands for, which may be in `storage`.
uint64_t Sample::WordOf(const Plan& plan, int column, const Cell& cell, std::string_view& bytes,
                        std::string& storage) {
  if (!cell.elements.empty()) {
    SetArrayLength(plan, column, Count(cell.elements));
    bytes = CanonicalBytes(cell.elements, storage);
  } else if (cell.has_text()) {
    bytes = column == plan.label_column() ? cell.text : BoundedLevel(cell.text, storage);
  } else {
    return kMissingWord;
  }
  return Hash(bytes);
}

void Sample::Add(const Plan& plan, Row row) {
  if (!IsUsable(plan, row)) return Skip();
  static Scratch scratch;
  if (scratch.words.size() < row.size()) scratch.Grow(row.size());
  const std::span words(scratch.words.data(), row.size());
  const Column* columns = plan.columns.data();
  for (int i = 0; i < Count(row); ++i) {
    if (columns[i].kind == ColumnKind::kNumber) [[likely]] {
      words[i] = std::bit_cast<uint64_t>(Canonical(row[i].number));
    } else {
      words[i] = WordOf(plan, i, row[i], scratch.bytes[i], scratch.storage[i]);
    }
  }
  Stratum& stratum = StratumOf(plan, LabelOf(plan, words));
  ++stratum.rows;
  if (!Offer(plan, stratum, {HashOfRow(words, plan.options.seed), 1, words})) return;
  for (size_t i = 0; i < row.size(); ++i) {
    if (columns[i].kind == ColumnKind::kNumber || words[i] == kMissingWord) continue;
    dictionary_.try_emplace(words[i], scratch.bytes[i]);
  }
  TrimIfFull(plan);
}

void Sample::TrimIfFull(const Plan& plan) {
  if (rows_.size() >= Slack() || dictionary_.size() > (Slack() + 4096) * lengths_.size()) {
    Trim(plan);
  }
}

// True if the row's words were stored.
inline bool Sample::Offer(const Plan& plan, const Stratum& stratum, const RowSet::Entry& row) {
  return PriorityOf(plan, row) < stratum.cutoff ? rows_.Add(row, Slack()) : turned_away_.Add(row);
}

void Sample::Merge(const Plan& plan, const Sample& other) {
  skipped_ += other.skipped_;
  for (int i = 0; i < Count(lengths_); ++i) SetArrayLength(plan, i, other.lengths_[i]);
  for (const auto& [label, theirs] : other.strata_) {
    Stratum& ours = StratumOf(plan, label);
    ours.rows += theirs.rows;
    ours.cutoff = std::min(ours.cutoff, theirs.cutoff);
  }
  turned_away_.Merge(other.turned_away_);
  for (const Words words : other.turned_away_.Candidates()) CopyTexts(plan, words, other);
  if (other.rows_.size() > rows_.size()) rows_.Reserve(std::min(other.rows_.size(), Slack()));
  for (size_t i = 0; i < other.rows_.size(); ++i) {
    PollCancel();
    const RowSet::Entry row = other.rows_[i];
    if (!Offer(plan, StratumOf(plan, LabelOf(plan, row.words)), row)) continue;
    CopyTexts(plan, row.words, other);
    TrimIfFull(plan);
  }
  TrimIfFull(plan);
}

void Sample::CopyTexts(const Plan& plan, Words words, const Sample& from) {
  if (from.dictionary_.empty()) return;
  for (size_t i = 0; i < words.size(); ++i) {
    if (plan.columns[i].kind == ColumnKind::kNumber || words[i] == kMissingWord) continue;
    if (!dictionary_.contains(words[i])) dictionary_.try_emplace(words[i], from.Bytes(words[i]));
  }
}

// The most rows that one label keeps: rare labels keep all, and the rest share what is left.
size_t Sample::Quota() const {
  std::vector<size_t> counts;
  for (const auto& [label, stratum] : strata_) counts.push_back(stratum.rows);
  std::ranges::sort(counts);
  size_t left = capacity_;
  for (size_t i = 0; i < counts.size(); ++i) {
    const size_t share = left / (counts.size() - i);
    if (counts[i] > share) return std::max<size_t>(share, 1);
    left -= counts[i];
  }
  return capacity_;
}

void Sample::Trim(const Plan& plan) {
  std::unordered_map<uint64_t, std::vector<double>> priorities;
  for (size_t i = 0; i < rows_.size(); ++i) {
    PollCancel();
    priorities[LabelOf(plan, rows_[i].words)].push_back(PriorityOf(plan, rows_[i]));
  }
  const size_t quota = Quota();
  for (auto& [label, values] : priorities) {
    if (values.size() <= quota) continue;
    const auto first_over = values.begin() + static_cast<ptrdiff_t>(quota);
    std::ranges::nth_element(values, first_over);
    double& cutoff = strata_.at(label).cutoff;
    cutoff = std::min(cutoff, *first_over);
  }
  rows_.RemoveIf([&](const RowSet::Entry& row) {
    PollCancel();
    if (PriorityOf(plan, row) < StratumOf(plan, LabelOf(plan, row.words)).cutoff) return false;
    turned_away_.Add(row);
    return true;
  });
  // Categories of few values are not worth a sweep.
  if (dictionary_.size() > capacity_ / 8) DropUnusedTexts(plan);
}

void Sample::DropUnusedTexts(const Plan& plan) {
  std::vector<Words> rows = turned_away_.Candidates();
  for (size_t i = 0; i < rows_.size(); ++i) rows.push_back(rows_[i].words);
  decltype(dictionary_) used(dictionary_.get_allocator());
  used.reserve(dictionary_.size());
  for (const Words words : rows) {
    PollCancel();
    for (size_t i = 0; i < words.size(); ++i) {
      if (plan.columns[i].kind != ColumnKind::kNumber) used.insert(dictionary_.extract(words[i]));
    }
  }
  dictionary_.swap(used);
}

std::vector<SampledRow> Sample::Draw(const Plan& plan) {
  Trim(plan);
  std::vector<RowSet::Entry> entries = turned_away_.Frequent();
  entries.reserve(entries.size() + rows_.size());
  const size_t frequent = entries.size();
  for (size_t i = 0; i < rows_.size(); ++i) entries.push_back(rows_[i]);
  const auto is_certain = [&](size_t i) {
    return i < frequent || entries[i].copies >= turned_away_.Threshold();
  };

  // Without weights the exact counts give a better chance of being drawn than the cutoff does.
  struct Tally {
    int64_t certain = 0;
    int64_t drawn = 0;
  };
  std::unordered_map<uint64_t, Tally> tallies;
  for (size_t i = 0; i < entries.size(); ++i) {
    Tally& tally = tallies[LabelOf(plan, entries[i].words)];
    (is_certain(i) ? tally.certain : tally.drawn) += entries[i].copies;
  }

  std::vector<SampledRow> rows;
  rows.reserve(entries.size());
  double heaviest = 0;
  for (size_t i = 0; i < entries.size(); ++i) {
    const uint64_t label = LabelOf(plan, entries[i].words);
    const Stratum& stratum = strata_.at(label);
    const Tally& tally = tallies[label];
    const double weight = WeightOf(plan, entries[i].words);
    double chance = std::min(DrawingWeight(plan, entries[i].words) * stratum.cutoff, 1.0);
    if (!plan.options.weight && tally.drawn > 0) {
      chance = static_cast<double>(tally.drawn) /
               static_cast<double>(std::max(stratum.rows - tally.certain, tally.drawn));
    }
    const auto copies = static_cast<double>(entries[i].copies);
    rows.push_back(is_certain(i)
                       ? SampledRow{entries[i].words, copies * chance, weight}
                       : SampledRow{entries[i].words, copies, ClampFinite(weight / chance)});
    const bool is_count = weight == std::floor(weight) && weight < 1e15;
    rows.back().counted = is_count ? rows.back().copies * weight : kNaN;
    heaviest = std::max(heaviest, rows.back().weight);
  }
  for (size_t i = 0; i < rows.size(); ++i) {
    rows[i].weight = rows[i].weight / heaviest * static_cast<double>(entries[i].copies);
  }
  return rows;
}

int64_t Sample::rows_usable() const {
  int64_t rows = 0;
  for (const auto& [label, stratum] : strata_) rows += stratum.rows;
  return rows;
}

}  // namespace granular
