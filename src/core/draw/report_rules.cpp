#include "core/draw/report_rules.h"

#include <fmt/core.h>

#include "core/draw/markup.h"
#include "core/present/evolving_text.h"
#include "core/present/rule_list.h"
#include "core/present/wording.h"

namespace granular::draw {
namespace {

constexpr int kMostRules = 32;
// Those of a cluster model only repeat its clusters in more detail.
constexpr int kMostClusterRules = 12;

// The default evolving learner forgets.
std::string_view RowsOf(const Model& model) {
  return model.evolver && !model.published ? "recent rows" : "rows";
}

void AddRest(int count, std::string_view noun, std::string_view function, Page& page) {
  if (count <= 0) return;
  page.Aside(
      fmt::format("{} lists {} too.", function, Counted(count, fmt::format("smaller {}", noun))));
}

const char* HowToReadEffects(const Model& model) {
  if (model.target.has_labels())
    return " A factor such as x2 says how much an input multiplies the odds.";
  return " A figure such as +2 per input says how much one more of it changes the estimate.";
}

std::string HowToRead(const Model& model, const Family& family) {
  if (model.evolver) return "Each rule is one granule: a small group of similar rows.";
  if (model.has_clusters()) return "A cluster is made of one or more of these rules.";
  if (family.kind != SetKind::kType1 && model.is_calibrated()) {
    return model.has_widths() ? "These rules say how far off the estimate may be."
                              : "These rules describe the rows that each label is found in.";
  }
  const std::string effects = family.kind == SetKind::kType1 ? HowToReadEffects(model) : "";
  if (family.premises.size() == 1) return "One rule serves for all rows." + effects;
  std::string text =
      "A row can fit several rules in part. Its answer is then a blend of theirs, in which the "
      "best fit counts most." +
      effects;
  if (!model.description) return text;
  text += " A range in brackets holds nine in ten of the rule's rows.";
  const Figures& fidelity = model.description->fidelity;
  if (const auto share = fidelity.find("rows_matching"); share != fidelity.end()) {
    text += fmt::format(" {} of the rows meet every printed condition of their best rule.",
                        PercentText(Range{0, 1}.Clamp(share->second)));
  }
  return text;
}

void AddFamily(const Model& model, const Family& family, std::span<const std::string> sentences,
               Page& page) {
  const bool is_second = family.kind != SetKind::kType1 && model.is_calibrated();
  const bool has_clusters = model.evolver || model.has_clusters();
  page.Heading(!is_second           ? (family.premises.size() == 1 ? "The rule" : "The rules")
               : model.has_widths() ? "The rules for the range"
                                    : "The rules for the possible labels");
  page.Aside(HowToRead(model, family));

  std::vector<Entry> entries;
  for (const Premise& premise : family.premises) {
    if (Count(entries) == (has_clusters ? kMostClusterRules : kMostRules)) break;

    entries.push_back({premise.id, premise.group, sentences[premise.id - 1], std::nullopt});
    if (model.description || model.evolver) entries.back().share = premise.support;
  }
  std::ranges::sort(entries, {}, &Entry::number);
  page.Entries(entries, RowsOf(model));
  AddRest(Count(family.premises) - Count(entries), "rule", "granular.rules", page);
}

}  // namespace

void AddClusters(const Subject& subject, Page& page) {
  const Model& model = subject.model();
  const bool colours_are_labels = model.evolver && !model.evolver->labels().empty();
  std::vector<Entry> entries;
  for (ClusterText& cluster : model.evolver ? EvolvingClusterTexts(model) : ClusterTexts(model)) {
    entries.push_back({cluster.id, colours_are_labels ? -1 : Count(entries),
                       std::move(cluster.description), cluster.share});
  }
  if (entries.empty()) return;
  std::ranges::stable_sort(entries, std::greater(), &Entry::share);
  page.Heading(entries.size() == 1 ? "The cluster" : "The clusters");
  page.Aside(entries.size() == 1
                 ? "The rows do not fall into separate groups."
                 : "Each is a group of similar rows, described by what sets it apart.");
  page.Entries(std::span(entries).first(std::min(Count(entries), kMaxClusters)), RowsOf(model));
  AddRest(Count(entries) - kMaxClusters, "cluster", "granular.clusters", page);
}

void AddRules(const Subject& subject, Page& page) {
  const Model& model = subject.model();
  std::vector<std::string> sentences;
  for (auto& rule : ListRules(model, RuleParts::kWords))
    sentences.push_back(std::move(rule.sentence));
  for (const Family& family : subject.families()) {
    const bool repeats_clusters =
        model.has_clusters() && family.premises.size() == family.groups.size();
    if (!family.premises.empty() && !repeats_clusters) AddFamily(model, family, sentences, page);
  }
}

}  // namespace granular::draw
