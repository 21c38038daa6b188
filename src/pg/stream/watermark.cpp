#include "pg/stream/watermark.h"

#include "pg/guard.h"

extern "C" {
#include "access/transam.h"
#include "access/xact.h"
}

namespace granular::stream {
namespace {

constexpr size_t kMostStragglers = 8;
// Nearer than this, one range is cheaper than a look-up of its own.
constexpr int64_t kStragglerLag = 256;

int64_t NextTransaction() {
  return static_cast<int64_t>(U64FromFullTransactionId(CallServer(ReadNextFullTransactionId)));
}

// Adds the epoch to a recent id.
int64_t Widen(TransactionId id, int64_t next) {
  return next + static_cast<int32_t>(id - static_cast<uint32_t>(next));
}

}  // namespace

int64_t OwnPosition() {
  return static_cast<int64_t>(U64FromFullTransactionId(CallServer(GetTopFullTransactionId)));
}

Watermark Watermark::After(Snapshot snapshot) {
  // A snapshot does not list its own transaction, which may yet queue rows when it commits.
  std::vector<int64_t> running = {OwnPosition()};
  const int64_t next = NextTransaction();
  for (uint32 i = 0; i < snapshot->xcnt; ++i) running.push_back(Widen(snapshot->xip[i], next));
  std::ranges::sort(running);
  Watermark mark{Widen(snapshot->xmax, next), {}};
  for (const int64_t id : running) {
    if (id > mark.from - kStragglerLag || mark.stragglers.size() == kMostStragglers) {
      mark.from = std::min(mark.from, id);
      break;
    }
    mark.stragglers.push_back(id);
  }
  return mark;
}

void PutWatermark(std::string& bytes, const Watermark& mark) {
  Put<uint32_t>(bytes, CallServer(GetCurrentTransactionId));
  Put(bytes, mark.from);
  Put<uint8_t>(bytes, mark.stragglers.size());
  for (const int64_t id : mark.stragglers) Put(bytes, id);
}

Watermark GetWatermark(WireReader& reader, const Entry& entry) {
  const auto writer = reader.Get<uint32_t>();
  Watermark mark{reader.Get<int64_t>(), {}};
  mark.stragglers.resize(reader.Get<uint8_t>());
  for (int64_t& id : mark.stragglers) id = reader.Get<int64_t>();
  return writer == entry.writer && mark.from <= NextTransaction() ? mark : Watermark{};
}

}  // namespace granular::stream
