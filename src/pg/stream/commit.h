#pragma once

#include "pg/stream/catalog.h"
#include "pg/stream/row_log.h"

namespace granular::stream {

// Hands a transaction's rows to the stream, just before it commits or is prepared. Nothing here
// waits for another transaction: rows that are not settled now go to the queue.
void CommitRows(const Stream& captured_for, const RowLog& rows, bool may_settle);

}  // namespace granular::stream
