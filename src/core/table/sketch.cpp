#include "core/table/sketch.h"

#include <utility>

#include "core/base/archive.h"

namespace granular {

SharedPlan::SharedPlan(Plan from)
    : plan(std::move(from)),
      stored(Archive::Write(plan, Archive::Encoding::kCbor)),
      digest(Hash(stored)) {}

Sample& Sketch::Start(const SharedPlan& plan) {
  if (sample_) {
    throw Error(Fault::kBadArgument, "the target, the options or the columns vary within a group",
                "Pass the same target and options for every row, or GROUP BY them.");
  }
  stored_plan_ = plan.stored;
  digest_ = plan.digest;
  Sample& sample = sample_.emplace(plan.plan, memory_);
  sample.Skip(std::exchange(early_nulls_, 0));
  return sample;
}

// Groups mostly share one plan, so the last one is kept.
const SharedPlan& Sketch::Shared() const {
  static std::optional<SharedPlan> last;
  if (!last || last->stored != std::string_view(stored_plan_)) {
    last.emplace(Archive::Read<Plan>(stored_plan_, Archive::Encoding::kCbor, "plan"));
  }
  return *last;
}

void Sketch::AddNulls(int64_t rows) {
  if (sample_) {
    sample_->Skip(rows);
  } else {
    early_nulls_ += rows;
  }
}

void Sketch::Merge(const Sketch& other) {
  AddNulls(other.early_nulls_);
  if (!other.sample_) return;
  const SharedPlan& plan = other.Shared();
  SampleFor(plan).Merge(plan.plan, *other.sample_);
}

std::string Sketch::Save() {
  ByteWriter writer;
  writer.Put(early_nulls_);
  writer.PutAll(stored_plan_);
  if (sample_) {
    sample_->Trim(plan());
    sample_->Save(writer);
  }
  return writer.Take();
}

void Sketch::Load(std::string_view bytes) {
  ByteReader reader(bytes);
  early_nulls_ = reader.Get<int64_t>();
  reader.GetAll(stored_plan_);
  if (stored_plan_.empty()) return;
  const SharedPlan& plan = Shared();
  SampleFor(plan).Load(plan.plan, reader);
}

}  // namespace granular
