// A sample's part of a stored sketch.
#include <cmath>

#include "core/base/cancel.h"
#include "core/base/error.h"
#include "core/base/json.h"
#include "core/base/limits.h"
#include "core/table/sample.h"

namespace granular {
namespace {

// A number is its word. Any other cell is one of these counts, or kFirstKnown plus the place of its
// value among those that its column has had.
constexpr int64_t kMissingCell = 0;
constexpr int64_t kNewValue = 1;  // a string follows
constexpr int64_t kFirstKnown = 2;

class CellPrinter {
 public:
  CellPrinter(const Plan& plan, const Sample& sample, WireWriter& writer)
      : plan_(plan), sample_(sample), writer_(writer), known_(plan.columns.size()) {}

  void PutCell(int column, uint64_t word) {
    if (plan_.columns[column].kind == ColumnKind::kNumber) return writer_.PutWord(word);
    if (word == kMissingWord) return writer_.PutCount(kMissingCell);
    const auto [known, is_new] = known_[column].try_emplace(word, Count(known_[column]));
    writer_.PutCount(is_new ? kNewValue : kFirstKnown + known->second);
    if (is_new) writer_.PutString(sample_.Bytes(word));
  }

  void PutRow(Words words) {
    PollCancel();
    for (int column = 0; column < Count(words); ++column) PutCell(column, words[column]);
  }

 private:
  const Plan& plan_;
  const Sample& sample_;
  WireWriter& writer_;
  std::vector<std::unordered_map<uint64_t, int>> known_;
};

uint64_t GetNumber(WireReader& reader) {
  const uint64_t word = reader.GetWord();
  RequireOfSketch(std::bit_cast<uint64_t>(Canonical(std::bit_cast<double>(word))) == word,
                  "a number is infinite, or not in its one stored form");
  return word;
}

bool IsPlainAscii(std::string_view text) {
  return std::ranges::all_of(text, [](unsigned char byte) { return byte > 0 && byte < 0x80; });
}

}  // namespace

// Gives only such cells and rows as Sample::Add could have kept, and enters their texts.
class Sample::CellParser {
 public:
  CellParser(const Plan& plan, Sample& sample, WireReader& reader)
      : plan_(plan),
        sample_(sample),
        reader_(reader),
        known_(plan.columns.size()),
        words_(plan.columns.size()) {}

  uint64_t GetCell(int column) {
    if (plan_.columns[column].kind == ColumnKind::kNumber) return GetNumber(reader_);
    std::vector<uint64_t>& known = known_[column];
    const int64_t code = reader_.GetCount(0, kFirstKnown + Count(known) - 1, "a value's place");
    if (code == kMissingCell) return kMissingWord;
    if (code != kNewValue) return known[code - kFirstKnown];
    const bool is_array = plan_.columns[column].kind == ColumnKind::kArray;
    const std::string_view bytes = is_array ? GetArray(column) : GetText(column);
    const uint64_t word = known.emplace_back(Hash(bytes));
    RequireOfSketch(
        word != kMissingWord && sample_.dictionary_.try_emplace(word, bytes).first->second == bytes,
        "two values have one hash");
    return word;
  }

  // Valid until the next call.
  RowSet::Entry GetRow(int64_t copies, bool is_kept) {
    PollCancel();
    for (int column = 0; column < Count(words_); ++column) words_[column] = GetCell(column);
    if (plan_.options.weight) {
      RequireOfSketch(std::bit_cast<double>(words_.back()) > 0, "a weight is not above 0");
    }
    if (plan_.task == Task::kRegressor) {
      const auto target = std::bit_cast<double>(words_[plan_.target_column()]);
      RequireOfSketch(target >= (plan_.options.log_target ? 0 : -kInfinity),
                      "a target is missing or off its scale");
    }
    const RowSet::Entry row{HashOfRow(words_, plan_.options.seed), copies, words_};
    const auto stratum = sample_.strata_.find(LabelOf(plan_, words_));
    RequireOfSketch(stratum != sample_.strata_.end(), "a row's label is not among the labels");
    RequireOfSketch((PriorityOf(plan_, row) < stratum->second.cutoff) == is_kept,
                    "a row is on the wrong side of its label's cutoff");
    return row;
  }

 private:
  std::string_view GetText(int column) {
    const std::string_view text = reader_.GetString(
        column == plan_.label_column() ? kMaxLabelBytes : kMaxLevelBytes, "the size of a text");
    RequireOfSketch(IsPlainAscii(text) || IsValidText(text), "a text is not UTF-8");
    return text;
  }

  std::string_view GetArray(int column) {
    const size_t size = sample_.ArrayLength(column) * sizeof(double);
    const std::string_view bytes = reader_.GetString(size, "the size of an array");
    RequireOfSketch(size > 0 && bytes.size() == size, "an array is not of its column's length");
    for (WireReader elements(bytes); elements.left() > 0;) GetNumber(elements);
    return bytes;
  }

  const Plan& plan_;
  Sample& sample_;
  WireReader& reader_;
  std::vector<std::vector<uint64_t>> known_;
  std::vector<uint64_t> words_;
};

void Sample::Save(const Plan& plan, WireWriter& writer) const {
  writer.Expect(rows_.size() * (1 + lengths_.size() * sizeof(uint64_t)) +
                (turned_away_.total() > 0 ? 65536 : 64));
  for (int column = 0; column < Count(lengths_); ++column) {
    if (plan.columns[column].kind == ColumnKind::kArray) writer.PutCount(lengths_[column]);
  }
  CellPrinter cells(plan, *this, writer);
  writer.PutCount(Count(strata_));
  for (const auto& [label, stratum] : strata_) {
    if (plan.label_column() >= 0) cells.PutCell(plan.label_column(), label);
    writer.PutCount(stratum.rows);
    writer.PutWord(std::bit_cast<uint64_t>(stratum.cutoff));
  }
  writer.PutCount(static_cast<int64_t>(rows_.size()));
  for (size_t i = 0; i < rows_.size(); ++i) {
    writer.PutCount(rows_[i].copies);
    cells.PutRow(rows_[i].words);
  }
  turned_away_.Save(writer, [&](Words words) { cells.PutRow(words); });
}

void Sample::Load(const Plan& plan, WireReader& reader) {
  for (int column = 0; column < Count(lengths_); ++column) {
    if (plan.columns[column].kind != ColumnKind::kArray) continue;
    SetArrayLength(plan, column,
                   static_cast<int>(reader.GetCount(0, kMaxInputs, "the length of an array")));
  }
  CellParser cells(plan, *this, reader);
  const bool has_labels = plan.label_column() >= 0;
  std::unordered_map<uint64_t, int64_t> not_kept;  // of each label's rows
  int64_t room = kMaxCount - skipped_;
  for (auto left = reader.GetCount(0, has_labels ? kMaxLabels : 1, "the number of labels");
       left > 0; --left) {
    const uint64_t label = has_labels ? cells.GetCell(plan.label_column()) : 0;
    const Stratum stratum{reader.GetCount(1, room, "the number of a label's rows"),
                          std::bit_cast<double>(reader.GetWord())};
    RequireOfSketch(label != kMissingWord && strata_.emplace(label, stratum).second,
                    "a label is missing or there twice");
    room -= not_kept[label] = stratum.rows;
  }

  // A row takes a byte for its copies and at least one for each cell, which bounds the memory.
  const int64_t rows = reader.GetCount(0, kMaxSampleRows + kMaxLabels, "the number of rows");
  const auto columns = static_cast<int64_t>(lengths_.size());
  RequireOfSketch(rows * (1 + columns) <= static_cast<int64_t>(reader.left()), "it is cut short");
  RequireOfSketch(rows * columns <= kSampleBytes / 8, "it has more rows than a sample can hold");
  rows_.Reserve(rows);
  for (int64_t i = 0; i < rows; ++i) {
    const RowSet::Entry row = cells.GetRow(reader.GetCount(1, kMaxCount, "a row's copies"), true);
    RequireOfSketch(rows_.Add(row, rows), "a row is there twice");
    int64_t& left = not_kept[LabelOf(plan, row.words)];
    left -= row.copies;
    RequireOfSketch(left >= 0, "a label has more rows kept than seen");
  }
  turned_away_.Load(reader, [&] { return cells.GetRow(1, false); });

  int64_t turned_away = 0;
  for (const auto& [label, stratum] : strata_) {
    RequireOfSketch(not_kept[label] < stratum.rows, "a label has no row");
    RequireOfSketch((not_kept[label] > 0) == std::isfinite(stratum.cutoff),
                    "a label's cutoff does not suit its rows");
    turned_away += not_kept[label];
  }
  RequireOfSketch(turned_away == turned_away_.total(), "its counts of rows do not add up");
}

}  // namespace granular
