#include "core/base/archive.h"

#include <cmath>
#include <unordered_set>

#include "core/base/cancel.h"
#include "core/base/json_value.h"
#include "core/base/spelling.h"

namespace granular {

void FailDocument(std::string_view subject, std::string_view problem) {
  throw Error(Fault::kDamagedValue, fmt::format("invalid {}: {}", subject, problem),
              "The format is described in docs/model-format.md.");
}

std::string Archive::WriteDocument(const Visitor& visit, Encoding encoding) {
  Json document;
  Archive root(document, false, nullptr, "result");
  visit(root);
  if (encoding == Encoding::kJson) return document.dump();
  std::string bytes;
  Json::to_cbor(document, bytes);
  return bytes;
}

void Archive::ReadDocument(std::string_view bytes, Encoding encoding, std::string_view subject,
                           const Visitor& visit) {
  Json document = encoding == Encoding::kJson ? ParseJson(bytes, Fault::kDamagedValue, subject)
                                              : Json::from_cbor(bytes);
  Archive root(document, true, nullptr, subject);
  visit(root);
}

void Archive::Embedded(std::string_view key, std::string& json) {
  if (reading_ && !Has(key)) return;
  Archive member = Member(key);
  member.ExpectObject();
  if (reading_) {
    json = member.node_.dump();
  } else {
    member.node_ = Json::parse(json);
  }
}

void Archive::RequireDistinct(std::string_view key, std::span<const std::string> names) const {
  std::unordered_set<std::string_view> seen;
  for (const std::string& name : names) {
    PollCancel();
    if (!seen.insert(name).second) Fail(key, fmt::format("has {} twice", Quoted(name)));
  }
}

void Archive::Fail(std::string_view key, std::string_view problem) const {
  const Archive* root = this;
  while (root->parent_ != nullptr) root = root->parent_;
  const std::string path = Path(key);
  FailDocument(root->key_, fmt::format("{} {}", path.empty() ? "the JSON" : Quoted(path), problem));
}

std::string Archive::Path(std::string_view key) const {
  std::string path = parent_ != nullptr ? parent_->Path(key_) : "";
  if (index_ >= 0) path += fmt::format("[{}]", index_);
  if (!path.empty() && !key.empty()) path += '.';
  return path.append(key);
}

void Archive::Value(bool& value) {
  if (!reading_) node_ = value;
  Require(node_.is_boolean(), "", "must be true or false");
  if (reading_) value = node_.get<bool>();
}

void Archive::Value(int& value) {
  int64_t wide = value;
  Value(wide);
  Require(std::in_range<int>(wide), "", "is too large");
  if (reading_) value = static_cast<int>(wide);
}

void Archive::Value(int64_t& value) {
  if (!reading_) node_ = value;
  Require(node_.is_number_integer(), "", "must be a whole number");
  if (reading_) value = node_.get<int64_t>();
  Require(value >= 0, "", "must not be negative");
}

void Archive::Value(double& value) {
  // jsonb has no negative zero, so neither has the format.
  if (!reading_) node_ = value + 0.0;
  Require(node_.is_number() && std::isfinite(node_.get<double>()), "", "must be a finite number");
  if (reading_) value = node_.get<double>() + 0.0;
}

void Archive::Value(std::string& value) {
  if (!reading_) node_ = value;
  Require(node_.is_string(), "", "must be a string");
  if (reading_) value = node_.get<std::string>();
}

void Archive::Value(Range& value) {
  Require(BeginArray(2) == 2, "", "must be [low, high]");
  Element(0).Value(value.low);
  Element(1).Value(value.high);
  Require(value.low <= value.high, "", "must be [low, high]");
}

bool Archive::Has(std::string_view key) const { return node_.contains(key); }

Archive Archive::Member(std::string_view key) {
  if (reading_) {
    Require(Has(key), key, "is missing");
    visited_.push_back(key);
  }
  return {node_[key], reading_, this, key};
}

Archive Archive::Element(int index) {
  PollCancel();
  return {node_[index], reading_, this, "", index};
}

int Archive::BeginArray(int size) {
  if (!reading_) node_ = Json::array_t(size);
  Require(node_.is_array(), "", "must be an array");
  return Count(node_);
}

void Archive::ExpectObject() {
  if (!reading_) node_ = Json::object();
  Require(node_.is_object(), "", "must be an object");
}

std::vector<std::string> Archive::BeginObject() {
  ExpectObject();
  std::vector<std::string> keys;
  for (const auto& item : node_.items()) keys.push_back(item.key());
  return keys;
}

void Archive::RefuseUnknownKeys() const {
  if (!reading_ || visited_.size() == node_.size()) return;
  for (const auto& item : node_.items()) {
    Require(std::ranges::count(visited_, item.key()) > 0, item.key(), "is not a known key");
  }
}

int Archive::Choice(int index, std::span<const std::string_view> names) {
  std::string name(names[index]);
  Value(name);
  const auto found = std::ranges::find(names, name);
  if (found == names.end()) {
    Fail("", "must be one of " + QuotedList(std::vector<std::string>(names.begin(), names.end())));
  }
  return static_cast<int>(found - names.begin());
}

}  // namespace granular
