#include "core/present/rule_list.h"

#include "core/base/cancel.h"
#include "core/present/evolving_text.h"
#include "core/present/rule_json.h"
#include "core/present/rule_text.h"
#include "core/present/type2_text.h"

namespace granular {

std::vector<ListedRule> ListRules(const Model& model, RuleParts parts) {
  std::vector<ListedRule> list;
  if (model.evolver) {
    for (BoxRuleText& box : BoxRuleTexts(model)) {
      list.push_back({std::move(box.sentence), box.support, box.cluster,
                      std::move(box.conditions_json), std::move(box.consequent_json)});
    }
  }
  for (int r = 0; r < Count(model.rules); ++r) {
    PollCancel();
    ListedRule& rule = list.emplace_back();
    rule.sentence = RuleText(model, r);
    if (model.description) rule.support = model.description->portraits[r].support;
    if (model.has_clusters()) rule.cluster = model.rules[r].cluster;
    if (parts == RuleParts::kWords) continue;
    rule.conditions_json = ConditionsJson(model, r);
    rule.consequent_json = ConsequentJson(model, r);
  }
  for (int r = 0; r < model.type2_rules(); ++r) {
    PollCancel();
    ListedRule& rule = list.emplace_back();
    rule.sentence = Type2RuleText(model, r);
    if (model.description) rule.support = model.description->type2_portraits[r].support;
    if (parts == RuleParts::kWords) continue;
    rule.conditions_json = Type2ConditionsJson(model, r);
    rule.consequent_json = Type2ConsequentJson(model, r);
  }
  return list;
}

}  // namespace granular
