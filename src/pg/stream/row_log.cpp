#include "pg/stream/row_log.h"

#include "pg/guard.h"

extern "C" {
#include "access/xact.h"
#include "commands/tablespace.h"
#include "storage/fd.h"
#include "utils/resowner.h"
#include "utils/wait_event.h"
}

namespace granular::stream {
namespace {

constexpr size_t kMemoryBytes = size_t{2} << 20;

File OpenFile(RowLog::Life life) {
  PrepareTempTablespaces();
  ResourceOwner owner = CurrentResourceOwner;
  if (life == RowLog::Life::kTransaction) CurrentResourceOwner = TopTransactionResourceOwner;
  const File file = OpenTemporaryFile(false);
  CurrentResourceOwner = owner;
  return file;
}

void CheckTransfer(int64_t done, size_t wanted) {
  if (done == static_cast<int64_t>(wanted)) return;
  if (done >= 0) errno = ENOSPC;
  ereport(ERROR, errcode_for_file_access(),
          errmsg("could not keep the rows for a stream in a temporary file: %m"));
}

}  // namespace

void RowLog::Append(const CapturedRow& row) {
  NoteSubtransaction();
  if (tail_.size() >= kMemoryBytes) Spill();
  PutRow(tail_, row);
}

void RowLog::Spill() {
  if (file_ < 0) file_ = CallServer([&] { return OpenFile(life_); });
  CallServer([&] {
    CheckTransfer(FileWrite(file_, tail_.data(), static_cast<int>(tail_.size()), file_bytes(),
                            WAIT_EVENT_BUFFILE_WRITE),
                  tail_.size());
  });
  block_ends_.push_back(size());
  tail_.clear();
}

void RowLog::Visit(const RowVisitor& visit) const {
  std::string block;
  int64_t start = 0;
  for (const int64_t end : block_ends_) {
    block.resize(end - start);
    CallServer([&] {
      CheckTransfer(FileRead(file_, block.data(), static_cast<int>(block.size()), start,
                             WAIT_EVENT_BUFFILE_READ),
                    block.size());
    });
    VisitBlock(block, end, visit);
    start = end;
  }
  VisitBlock(tail_, size(), visit);
}

void RowLog::VisitBlock(std::string_view block, int64_t end, const RowVisitor& visit) const {
  for (WireReader reader(block); !reader.rest().empty();) {
    const int64_t offset = end - static_cast<int64_t>(reader.rest().size());
    const CapturedRow row = GetRow(reader);
    const auto hides = [&](const Forgotten& forgotten) {
      return offset < forgotten.end && (!forgotten.lane || forgotten.lane == row.lane());
    };
    if (std::ranges::none_of(forgotten_, hides)) visit(row);
  }
}

void RowLog::Forget(std::optional<Lane> lane) {
  NoteSubtransaction();
  forgotten_.push_back({lane, size()});
}

void RowLog::NoteSubtransaction() {
  const SubTransactionId id = GetCurrentSubTransactionId();
  if (savepoints_.empty() || savepoints_.back().id != id) {
    savepoints_.push_back({id, size(), forgotten_.size()});
  }
}

void RowLog::CommitSubtransaction(SubTransactionId id, SubTransactionId parent) {
  if (savepoints_.empty() || savepoints_.back().id != id) return;
  savepoints_.back().id = parent;
  if (savepoints_.size() > 1 && savepoints_.end()[-2].id == parent) savepoints_.pop_back();
}

void RowLog::AbortSubtransaction(SubTransactionId id) {
  if (savepoints_.empty() || savepoints_.back().id != id) return;
  const Savepoint savepoint = savepoints_.back();
  savepoints_.pop_back();
  forgotten_.resize(savepoint.forgotten);
  if (savepoint.size < file_bytes()) {
    block_ends_.erase(std::ranges::lower_bound(block_ends_, savepoint.size) + 1, block_ends_.end());
    block_ends_.back() = savepoint.size;
  }
  tail_.resize(savepoint.size - file_bytes());
}

void RowLog::Close() {
  if (file_ >= 0) CallServer([&] { FileClose(file_); });
  *this = RowLog(life_);
}

}  // namespace granular::stream
