#pragma once

#include <cstdint>
#include <vector>

#include "pg/stream/store.h"

namespace granular::stream {

// Says which transactions can still have rows in a lane's queue. Without it, every scan would wade
// through all the deleted entries that somebody's old snapshot keeps from being vacuumed.
struct Watermark {
  int64_t from = 0;                 // this one and all later ones,
  std::vector<int64_t> stragglers;  // and these long-running earlier ones

  // For a queue of which all that the snapshot sees has been settled.
  static Watermark After(Snapshot snapshot);
};

inline constexpr int kMaxWatermarkBytes = 128;

void PutWatermark(std::string& bytes, const Watermark& mark);

// Transaction ids mean nothing in an entry that was restored or replicated from another cluster, so
// that gives a watermark which excludes nothing.
Watermark GetWatermark(WireReader& reader, const Entry& entry);

// The position of this transaction's rows in a queue.
int64_t OwnPosition();

}  // namespace granular::stream
