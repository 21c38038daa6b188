#pragma once

#include "pg/stream/catalog.h"
#include "pg/stream/row_log.h"

// What the current transaction has inserted. It reaches the streams when the transaction commits.
namespace granular::stream {

struct Captured {
  StreamPointer stream;
  RowLog rows;
  // The commands whose next insert is the second half of a move between partitions.
  std::vector<CommandId> moving;
};

// Valid until the end of the transaction.
Captured& CapturedFor(const StreamPointer& stream);
// Null if there is nothing.
RowLog* OwnRows(const Stream& stream);

// Changes when a row is captured, when a subtransaction aborts, and when a transaction ends.
uint64_t OwnRowsVersion();

}  // namespace granular::stream
