#pragma once

#include <optional>
#include <string>
#include <vector>

#include "pg/server.h"
#include "pg/stream/captured_row.h"

namespace granular::stream {

// The rows that a transaction has inserted, in memory up to a limit and then in a temporary file.
class RowLog {
 public:
  // How long the file may last.
  enum class Life { kTransaction, kStatement };
  explicit RowLog(Life life = Life::kTransaction) : life_(life) {}

  void Append(const CapturedRow& row);
  void Visit(const RowVisitor& visit) const;

  // Hides the rows so far: those of one lane, or all.
  void Forget(std::optional<Lane> lane);

  // Neither can fail.
  void CommitSubtransaction(SubTransactionId id, SubTransactionId parent);
  void AbortSubtransaction(SubTransactionId id);

  // An abort closes the file by itself.
  void Close();

  bool empty() const { return size() == 0; }
  bool spilled() const { return !block_ends_.empty(); }
  int64_t size() const { return file_bytes() + static_cast<int64_t>(tail_.size()); }

 private:
  struct Savepoint {
    SubTransactionId id;
    int64_t size;
    size_t forgotten;
  };
  struct Forgotten {
    std::optional<Lane> lane;
    int64_t end;
  };

  int64_t file_bytes() const { return spilled() ? block_ends_.back() : 0; }
  void NoteSubtransaction();
  void Spill();
  void VisitBlock(std::string_view block, int64_t end, const RowVisitor& visit) const;

  Life life_;
  int file_ = -1;
  std::vector<int64_t> block_ends_;  // in the file; a block holds whole rows
  std::string tail_;
  std::vector<Savepoint> savepoints_;
  std::vector<Forgotten> forgotten_;
};

}  // namespace granular::stream
