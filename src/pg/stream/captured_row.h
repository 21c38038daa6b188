#pragma once

#include <functional>
#include <optional>
#include <span>

#include "core/base/cancel.h"
#include "core/base/hash.h"
#include "pg/stream/wire.h"

namespace granular::stream {

// All that is stored about one key is in one lane, named by the key's hash. Two of a million keys
// share a lane, and so a model, with a chance of 3 in 100 million.
using Lane = int64_t;

// Holds the stream's totals, its events, and the pending rows of keys that have no model yet.
inline constexpr Lane kCommonLane = 0;

inline Lane LaneOf(std::string_view key) { return static_cast<Lane>(Hash(key) | 1); }

// What a stream needs of an inserted row.
struct CapturedRow {
  int64_t at = 0;                       // a timestamptz
  std::optional<std::string_view> key;  // none if it is too long or cannot be converted
  std::string_view row_key;
  std::optional<std::string_view> label;
  std::string_view readings;  // a double for each input

  Lane lane() const { return key ? LaneOf(*key) : kCommonLane; }
};

using RowVisitor = std::function<void(const CapturedRow&)>;

inline constexpr uint8_t kHasKey = 1;
inline constexpr uint8_t kHasLabel = 2;

inline void PutRow(std::string& rows, const CapturedRow& row) {
  Put<uint8_t>(rows, (row.key ? kHasKey : 0) | (row.label ? kHasLabel : 0));
  Put(rows, row.at);
  if (row.key) PutText(rows, *row.key);
  PutText(rows, row.row_key);
  if (row.label) PutText(rows, *row.label);
  PutText(rows, row.readings);
}

inline CapturedRow GetRow(WireReader& reader) {
  PollCancel();
  CapturedRow row;
  const auto flags = reader.Get<uint8_t>();
  row.at = reader.Get<int64_t>();
  if ((flags & kHasKey) != 0) row.key = reader.Text();
  row.row_key = reader.Text();
  if ((flags & kHasLabel) != 0) row.label = reader.Text();
  row.readings = reader.Text();
  return row;
}

}  // namespace granular::stream
