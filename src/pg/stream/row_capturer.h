#pragma once

#include <optional>
#include <string>
#include <vector>

#include "pg/stream/catalog.h"
#include "pg/stream/keys.h"

struct TupleDescData;
struct TupleTableSlot;

namespace granular::stream {

// Takes what a stream needs from rows of one layout. No value makes it fail.
class RowCapturer {
 public:
  // Columns match by name, since each partition has its own order.
  RowCapturer(const Stream& stream, TupleDescData* layout);

  // Valid until the next call.
  CapturedRow Capture(TupleTableSlot* slot);

 private:
  std::vector<int> attributes_;  // of the inputs, the key, the row key and the label
  int last_attribute_ = 0;
  std::vector<double (*)(Datum)> inputs_;
  KeyWriter key_;
  KeyWriter row_key_;
  std::optional<TextReader> label_;

  std::vector<NullableDatum> values_;
  std::string readings_;
};

}  // namespace granular::stream
