#include "core/base/json.h"

#include "core/base/cancel.h"
#include "core/base/json_value.h"
#include "core/base/limits.h"

template <>
void granular::Json::json_value::destroy(granular::Json::value_t type) {
  if (type == value_t::object) delete object;
  if (type == value_t::array) delete array;
  if (type == value_t::string) delete string;
  if (type == value_t::binary) delete binary;
}

namespace granular {
namespace {

// Walks the text without building anything: copying or printing a deep document overflows the
// stack, and a parsed one takes many times the memory of its text.
class LimitChecker final : public nlohmann::json_sax<Json> {
 public:
  LimitChecker(Fault fault, std::string_view subject) : fault_(fault), subject_(subject) {}

  bool null() override { return CountValue(); }
  bool boolean(bool /*value*/) override { return CountValue(); }
  bool number_integer(number_integer_t /*value*/) override { return CountValue(); }
  bool number_unsigned(number_unsigned_t /*value*/) override { return CountValue(); }
  bool number_float(double /*value*/, const string_t& /*text*/) override { return CountValue(); }
  bool binary(binary_t& /*value*/) override { return CountValue(); }
  bool key(string_t& text) override { return string(text); }
  bool start_object(size_t /*size*/) override { return Enter(); }
  bool start_array(size_t /*size*/) override { return Enter(); }
  bool end_object() override { return --depth_ >= 0; }
  bool end_array() override { return --depth_ >= 0; }

  bool string(string_t& text) override {
    if (text.find('\0') != std::string::npos) Fail(fault_, "text cannot hold \\u0000");
    return CountValue();
  }

  bool parse_error(size_t position, const std::string& /*token*/,
                   const nlohmann::detail::exception& /*error*/) override {
    Fail(fault_, fmt::format("the JSON is malformed or cut short at byte {}", position));
  }

  [[noreturn]] void Fail(Fault fault, std::string_view problem) const {
    throw Error(fault, fmt::format("invalid {}: {}", subject_, problem));
  }

 private:
  bool Enter() {
    if (++depth_ > kMaxJsonDepth) {
      Fail(fault_, fmt::format("the JSON is nested more than {} deep", kMaxJsonDepth));
    }
    return CountValue();
  }

  bool CountValue() {
    if (++values_ > kMaxJsonValues) {
      Fail(Fault::kOverLimit, fmt::format("the JSON has more than {} values", kMaxJsonValues));
    }
    PollCancel();
    return true;
  }

  Fault fault_;
  std::string_view subject_;
  int depth_ = 0;
  size_t values_ = 0;
};

}  // namespace

Json ParseJson(std::string_view text, Fault fault, std::string_view subject) {
  LimitChecker checker(fault, subject);
  if (text.size() > kMaxJsonBytes) {
    checker.Fail(Fault::kOverLimit, fmt::format("the JSON is over {} MB", kMaxJsonBytes >> 20));
  }
  if (text.find('\0') != std::string_view::npos) checker.Fail(fault, "the JSON has a zero byte");
  Json::sax_parse(text, &checker);
  return Json::parse(text);
}

bool IsValidText(std::string_view text) {
  const Json json = text;
  return text.find('\0') == std::string_view::npos &&
         json.dump(-1, ' ', false, Json::error_handler_t::ignore) ==
             json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

}  // namespace granular
