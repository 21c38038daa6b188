#include "core/model/portrait.h"

#include "core/base/archive.h"

namespace granular {

std::vector<int> Portrait::LabelsByShare() const {
  return OrderBy(Count(label_shares), [&](int label) { return -label_shares[label]; });
}

std::pair<int, int> Portrait::Rivals() const {
  if (label_shares.size() == 2) return {1, 0};
  const std::vector<int> labels = LabelsByShare();
  return {labels[1], labels[0]};
}

void Transfer(Archive& archive, Condition& condition) {
  archive.Field("input", condition.input);
  archive.Optional("element", condition.element);
  archive.Field("range", condition.range);
  if (condition.range) archive.Field("grade", condition.grade);
  archive.Optional("one_of", condition.one_of);
  archive.Optional("none_of", condition.none_of);
  archive.Optional("missing", condition.missing);
  archive.Optional("mostly", condition.mostly);
  const std::array kinds = {condition.range.has_value(), !condition.one_of.empty(),
                            !condition.none_of.empty()};
  const auto given = std::ranges::count(kinds, true);
  archive.Require(given == 1 || (given == 0 && condition.missing), "",
                  "must have one of range, one_of and none_of");
}

void Transfer(Archive& archive, Slope& slope) {
  archive.Field("feature", slope.feature);
  archive.Field("value", slope.value);
}

void Transfer(Archive& archive, Portrait& portrait) {
  const auto is_share = [](double share) { return share >= 0 && share <= 1; };
  archive.Field("support", portrait.support);
  archive.Require(is_share(portrait.support), "support", "must be from 0 to 1");
  archive.Optional("conditions", portrait.conditions);
  archive.Optional("label_shares", portrait.label_shares);
  archive.Require(std::ranges::all_of(portrait.label_shares, is_share), "label_shares",
                  "must be from 0 to 1");
  archive.Optional("slopes", portrait.slopes);
  if (!portrait.label_shares.empty()) return;
  archive.Optional("mean", portrait.mean);
  archive.Optional("range", portrait.range);
}

void Transfer(Archive& archive, Typical& typical) {
  archive.Field("input", typical.input);
  archive.Optional("element", typical.element);
  archive.Field("number", typical.number);
  archive.Field("level", typical.level);
  archive.Require(!typical.number || !typical.level, "", "must not have both number and level");
}

void Transfer(Archive& archive, ClusterPortrait& portrait) {
  archive.Field("share", portrait.share);
  archive.Require(Range{0, 1}.Contains(portrait.share), "share", "must be from 0 to 1");
  archive.Optional("traits", portrait.traits);
  archive.Optional("center", portrait.center);
}

}  // namespace granular
