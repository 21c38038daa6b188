#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "core/evolve/event.h"
#include "core/evolve/settings.h"
#include "core/evolve/state.h"
#include "core/table/column.h"

namespace granular {

// Learns rows one at a time in bounded memory. The result depends only on the rows and their
// order: not on the processor, nor on where the state was saved and loaded.
class Evolver {
 public:
  // There is one input for each value of a row. One of kind kCategory is a boolean, given as 0 or
  // 1. Refuses an empty list, and one longer than kMaxEvolvingInputs.
  Evolver(EvolveSettings settings, std::vector<Column> inputs);

  // A row with a NaN, infinite or huge value is skipped and counted; no data makes this throw. The
  // row's events are appended to `events`, if given, which changes nothing that is learned.
  void Learn(std::span<const double> row, std::optional<std::string_view> label = {},
             std::vector<Event>* events = nullptr);
  void SkipRows(int64_t count) { rows_skipped_ += count; }

  // All that was learned, without the settings and the inputs, so their names are free to change.
  std::string Save() const;
  EvolvedState State() const;

  // Replaces all that was learned with the state of an evolver of the same settings and number of
  // inputs. Anything else is Fault::kDamagedValue, and changes nothing.
  void Load(std::string_view bytes);
  void Restore(EvolvedState state);

  const EvolveSettings& settings() const { return settings_; }
  const std::vector<Column>& inputs() const { return inputs_; }
  // Granules name these from 1.
  const std::vector<std::string>& labels() const { return labels_; }
  int64_t rows_learned() const;
  int64_t rows_skipped() const { return rows_skipped_; }
  int64_t rows_seen() const { return rows_learned() + rows_skipped_; }
  // Roughly, in memory.
  size_t bytes() const;

  // A value of these rows is NaN, which is left out, or at most kMaxReading in size. There is no
  // answer before the first cluster, the first label and the end of the warm-up.
  std::optional<int64_t> Assign(std::span<const double> row) const;
  std::optional<std::string_view> Classify(std::span<const double> row) const;
  std::optional<double> Anomaly(std::span<const double> row) const;

  // By falling share.
  std::vector<BoxRule> Rules() const;
  // By rising id.
  std::vector<Outline> Clusters() const;

 private:
  using Learner = std::variant<AdaptiveLearner, PublishedLearner>;

  Strangeness Inspect(std::span<const double> row, Detail detail) const;
  void Judge(std::span<const double> row, std::vector<Event>* events);
  int NumberOf(std::string_view label);

  EvolveSettings settings_;
  std::vector<Column> inputs_;
  int64_t rows_skipped_ = 0;
  std::vector<std::string> labels_;
  Alarm alarm_;
  Learner learner_;
};

}  // namespace granular
