#include "core/table/sketch.h"

#include <utility>

#include "core/base/archive.h"
#include "core/base/limits.h"
#include "core/table/sketch_plan.h"

namespace granular {
namespace {

constexpr std::string_view kMark = "GSKT";
constexpr int kFormatVersion = 1;

// What stands between the version and the checksum.
WireReader OpenSketch(std::string_view bytes) {
  RequireOfSketch(bytes.starts_with(kMark), "it does not start as a sketch does");
  RequireOfSketch(bytes.size() > kMark.size() + sizeof(uint64_t), "it is cut short");
  const std::string_view covered = bytes.substr(0, bytes.size() - sizeof(uint64_t));
  WireReader reader(covered.substr(kMark.size()));
  const int64_t version = reader.GetCount(0, kMaxCount, "the format");
  if (version != kFormatVersion) {
    throw Error(Fault::kDamagedValue,
                fmt::format("sketch format {} is unknown; this release reads format {}", version,
                            kFormatVersion),
                "If a later release wrote the sketch, upgrade granular.");
  }
  RequireOfSketch(WordAt(&bytes[covered.size()]) == Hash(covered),
                  "its checksum is wrong, so it was changed or cut short");
  return reader;
}

}  // namespace

SharedPlan::SharedPlan(Plan from)
    : plan(std::move(from)),
      stored(Archive::Write(plan, Archive::Encoding::kJson)),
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
    last.emplace(Archive::Read<Plan>(stored_plan_, Archive::Encoding::kJson, "sketch"));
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

int64_t Sketch::rows_seen() const {
  return sample_ ? sample_->rows_usable() + sample_->rows_skipped() : early_nulls_;
}

void Sketch::Reconcile(const Sketch& other) {
  Plan ours = plan();
  const SharedPlan common(CommonPlan(std::move(ours), other.plan()));
  stored_plan_ = common.stored;
  digest_ = common.digest;
}

void Sketch::Merge(const Sketch& other) {
  if (rows_seen() + other.rows_seen() > kMaxCount) {
    throw Error(Fault::kOverLimit,
                fmt::format("the sketches stand for more than {} rows", kMaxCount),
                "Merge each sketch only once.");
  }
  AddNulls(other.early_nulls_);
  if (!other.sample_) return;
  if (!sample_) Start(other.Shared());
  if (stored_plan_ != other.stored_plan_) Reconcile(other);
  sample_->Merge(plan(), *other.sample_);
}

std::string Sketch::Save() {
  WireWriter writer;
  writer.PutRaw(kMark);
  writer.PutCount(kFormatVersion);
  writer.PutString(stored_plan_);
  writer.PutCount(sample_ ? sample_->rows_skipped() : early_nulls_);
  if (sample_) {
    sample_->Trim(plan());
    sample_->Save(plan(), writer);
  }
  writer.PutWord(Hash(writer.written()));
  return writer.Take();
}

void Sketch::Load(std::string_view bytes) {
  WireReader reader = OpenSketch(bytes);
  stored_plan_ = reader.GetString(kMaxJsonBytes, "the size of the plan");
  early_nulls_ = reader.GetCount(0, kMaxCount, "the number of rows skipped");
  if (!stored_plan_.empty()) {
    const SharedPlan& plan = Shared();
    Start(plan).Load(plan.plan, reader);
  }
  RequireOfSketch(reader.left() == 0, "it is followed by stray bytes");
}

}  // namespace granular
