#include "pg/evolving_feed.h"

#include "core/base/error.h"
#include "core/evolve/columns.h"
#include "core/model/evolving.h"
#include "core/model/match.h"
#include "pg/datum.h"
#include "pg/memory.h"

namespace granular {
namespace {

bool AreAlike(const Evolver& one, const Evolver& other) {
  const auto identity = [](const Column& input) {
    return std::tie(input.name, input.kind, input.unit);
  };
  return one.settings().given == other.settings().given &&
         std::ranges::equal(one.inputs(), other.inputs(), {}, identity, identity);
}

}  // namespace

Feed::Feed(const Evolver& evolver, const RowSource& source) : readings_(evolver.inputs().size()) {
  std::vector<Input> columns;
  for (const Column& input : evolver.inputs()) static_cast<Column&>(columns.emplace_back()) = input;
  const std::optional<std::string>& label = evolver.settings().label;
  if (label) static_cast<Column&>(columns.emplace_back()) = {*label, ColumnKind::kCategory};
  const std::vector<int> fields = MatchInputs(columns, source.fields());
  for (size_t i = 0; i < columns.size(); ++i) {
    reader_.Add(source, fields[i], columns[i], i == readings_.size());
  }
  if (!label) reader_.Add(source, -1, {});
}

void Feed::Teach(Row cells, Evolver& evolver) {
  ReadingsOf(cells, evolver.inputs(), readings_);
  const Cell& label = cells.back();
  evolver.Learn(readings_, label.has_text() ? std::optional(label.text) : std::nullopt);
}

EvolvingSite::Recipe& EvolvingSite::Load(FunctionCallInfo fcinfo, Datum record,
                                         NullableDatum options) {
  if (source_.LoadRecord(fcinfo, record)) recipes_.Clear();
  const std::string_view key = options.isnull ? "" : BytesOf(options.value);
  if (Recipe* found = recipes_.Find(key)) return *found;

  EvolveSettings settings = ParseEvolveSettings(options.isnull ? "{}" : JsonOf(options.value));
  EvolvingColumns columns = ChooseEvolvingColumns(settings, source_.fields());
  auto blank = std::make_shared<const Blank>(
      Blank{Evolver(std::move(settings), std::move(columns.inputs)), std::move(columns.ignored)});
  Recipe recipe{blank, Feed(blank->evolver, source_)};
  const size_t bytes = blank->evolver.bytes() + recipe.feed.bytes();
  return recipes_.Insert(key, std::move(recipe), bytes);
}

Evolution& Evolution::New(MemoryContext context) {
  Evolution& evolution = *NewOwnedBy<Evolution>(context);
  evolution.context_ = context;
  return evolution;
}

Evolver& Evolution::For(const EvolvingSite::Recipe& recipe) {
  if (!evolver_) {
    evolver_ = recipe.blank->evolver;
    evolver_->SkipRows(null_rows_);
    blank_ = recipe.blank;
  } else if (blank_ != recipe.blank && !AreAlike(*evolver_, recipe.blank->evolver)) {
    throw Error(Fault::kBadArgument, "the options or the columns vary within a group",
                "Pass the same options for every row, or group or partition by them.");
  }
  if (evolver_->rows_seen() % 16 == 0 || accounted_bytes_ == 0) Account();
  return *evolver_;
}

void Evolution::SkipRow() {
  if (evolver_) {
    evolver_->SkipRows(1);
  } else {
    ++null_rows_;
  }
}

// Hash aggregation spills by the size of its context, and cannot see the evolver on the heap. So
// as much is taken from the context and left untouched.
void Evolution::Account() {
  const size_t bytes = evolver_->bytes();
  if (bytes <= accounted_bytes_) return;
  CallServer([&] { MemoryContextAlloc(context_, bytes - accounted_bytes_); });
  accounted_bytes_ = bytes;
}

std::optional<Model> Evolution::Finish() const {
  if (!evolver_ || evolver_->rows_learned() == 0) return std::nullopt;
  return ModelOf(*evolver_, blank_->ignored);
}

}  // namespace granular
