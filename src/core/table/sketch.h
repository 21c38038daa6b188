#pragma once

#include <memory_resource>
#include <optional>
#include <string>
#include <string_view>

#include "core/table/sample.h"

namespace granular {

// A plan beside its stored form, by which sketches carry and compare it.
struct SharedPlan {
  explicit SharedPlan(Plan from);

  Plan plan;
  std::string stored;
  uint64_t digest;
};

// All that a fit remembers of one group of rows: their sample, and the plan that it was drawn by.
// Like the sample, it takes all its memory from the resource and needs no destructor.
class Sketch {
 public:
  explicit Sketch(std::pmr::memory_resource* memory) : memory_(memory), stored_plan_(memory) {}

  // Both refuse a plan other than that of the earlier rows, though sketches may differ in the
  // columns that they left out.
  void Add(const SharedPlan& plan, Row row) { SampleFor(plan).Add(plan.plan, row); }
  void Merge(const Sketch& other);

  // NULL rows, which do not tell their columns.
  void AddNulls(int64_t rows);

  // Nothing if there was no row but NULL ones. The plan is valid until the next call on any sketch.
  Sample* sample() { return sample_ ? &*sample_ : nullptr; }
  const Plan& plan() const { return Shared().plan; }

  // The form that users store and that parallel workers send; docs/shards.md describes it. Load
  // needs a new sketch, and refuses all bytes that a fit could not rely on.
  std::string Save();
  void Load(std::string_view bytes);

 private:
  Sample& SampleFor(const SharedPlan& plan) {
    return sample_ && plan.digest == digest_ ? *sample_ : Start(plan);
  }
  Sample& Start(const SharedPlan& plan);
  const SharedPlan& Shared() const;
  void Reconcile(const Sketch& other);
  int64_t rows_seen() const;

  std::pmr::memory_resource* memory_;
  std::pmr::string stored_plan_;
  uint64_t digest_ = 0;
  int64_t early_nulls_ = 0;
  std::optional<Sample> sample_;
};

}  // namespace granular
