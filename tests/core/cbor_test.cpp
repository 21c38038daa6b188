#include "core/base/cbor.h"

#include <gtest/gtest.h>

#include "core/base/json_value.h"

namespace granular::test {
namespace {

TEST(Cbor, LeavesOutAnyMemberAndKeepsTheOthers) {
  Json document = Json::parse(R"({
    "numbers": [0, 23, 24, 256, 70000, 5000000000, -1, -300, 0.5, 0.1, 1e300],
    "nested": {"numbers": [[], {}, [{"a": null}]], "flags": [true, false]}, "": ""})");
  document["long text"] = std::string(70000, '\x7f');
  document["long list"] = std::vector(300, 1.5);
  std::string bytes;
  Json::to_cbor(document, bytes);
  EXPECT_EQ(Json::from_cbor(CborWithout(bytes, {})), document);
  for (const auto& item : document.items()) {
    Json wanted = document;
    wanted.erase(item.key());
    const std::array<std::string_view, 2> keys = {"absent", item.key()};
    EXPECT_EQ(Json::from_cbor(CborWithout(bytes, keys)), wanted) << item.key();
  }
}

}  // namespace
}  // namespace granular::test
