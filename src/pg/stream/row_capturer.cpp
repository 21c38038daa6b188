#include "pg/stream/row_capturer.h"

#include "pg/datum.h"

extern "C" {
#include "access/xact.h"
#include "executor/spi.h"
#include "executor/tuptable.h"
}

namespace granular::stream {

RowCapturer::RowCapturer(const Stream& stream, TupleDescData* layout)
    : key_(stream.per), row_key_(stream.row_key) {
  const auto add = [&](const SqlField& column) {
    const int attribute = SPI_fnumber(layout, ToCString(column.field.name));
    GRANULAR_CHECK(attribute > 0);
    attributes_.push_back(attribute - 1);
    last_attribute_ = std::max(last_attribute_, attribute);
  };
  for (const SqlField& input : stream.inputs) {
    add(input);
    const std::optional<NumberType> number = NumberTypeOf(input.type);
    inputs_.push_back(number ? number->read
                             : [](Datum flag) { return DatumGetBool(flag) ? 1.0 : 0.0; });
  }
  std::ranges::for_each(stream.per, add);
  std::ranges::for_each(stream.row_key, add);
  if (stream.label) {
    add(*stream.label);
    label_.emplace(*stream.label, true);
  }
  values_.resize(attributes_.size());
}

CapturedRow RowCapturer::Capture(TupleTableSlot* slot) {
  CallServer([&] { slot_getsomeattrs(slot, last_attribute_); });
  for (size_t i = 0; i < values_.size(); ++i) {
    values_[i] = {slot->tts_values[attributes_[i]], slot->tts_isnull[attributes_[i]]};
  }
  readings_.clear();
  for (size_t i = 0; i < inputs_.size(); ++i) {
    Put(readings_, values_[i].isnull ? kNaN : inputs_[i](values_[i].value));
  }
  const std::span<const NullableDatum> keys = std::span(values_).subspan(inputs_.size());
  return {GetCurrentStatementStartTimestamp(), key_.Write(keys),
          row_key_.Write(keys.subspan(key_.columns())).value_or(""),
          label_ ? label_->Read(values_.back()) : std::nullopt, readings_};
}

}  // namespace granular::stream
