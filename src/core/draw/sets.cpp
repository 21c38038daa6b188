#include "core/draw/sets.h"

#include <fmt/core.h>

#include "core/base/cancel.h"
#include "core/base/lists.h"
#include "core/draw/markup.h"
#include "core/fuzzy/memberships.h"
#include "core/present/portrait_of.h"

namespace granular::draw {
namespace {

constexpr int kEvenKnots = 49;

template <class Id>
int PlaceOf(const std::vector<Id>& sorted, Id id) {
  return static_cast<int>(std::ranges::lower_bound(sorted, id) - sorted.begin());
}

std::vector<std::string> ClusterNames(std::span<const int64_t> ids) {
  std::vector<std::string> names;
  for (const int64_t id : ids) names.push_back(fmt::format("cluster {}", id));
  return names;
}

std::vector<std::string> LabelNames(std::span<const std::string> labels) {
  std::vector<std::string> names;
  for (const std::string& label : labels) {
    names.push_back(label.empty() ? "''" : Abridged(label, kMaxLabelBytes));
  }
  return names;
}

int OwnGroup(Family& family, int id) {
  family.groups.push_back(fmt::format("rule {}", id));
  return Count(family.groups) - 1;
}

Family Type1Family(const Model& model) {
  Family family;
  const std::vector<int64_t> clusters = ClusterIds(model.rules);
  family.groups = model.has_clusters() ? ClusterNames(clusters) : LabelNames(model.target.labels);
  for (int r = 0; r < Count(model.rules); ++r) {
    PollCancel();
    const Rule& rule = model.rules[r];
    Premise& premise = family.premises.emplace_back();
    premise.id = r + 1;
    premise.support =
        model.description ? model.description->portraits[r].support : 1.0 / Count(model.rules);
    premise.group = model.has_clusters()        ? PlaceOf(clusters, rule.cluster)
                    : model.target.has_labels() ? ArgMax(PortraitOf(model, r).label_shares)
                                                : OwnGroup(family, premise.id);
    for (const auto [feature, center, sigma] : rule.terms) {
      premise.terms.push_back({feature, {center, center}, {sigma, sigma}});
    }
  }
  return family;
}

Family Type2Family(const Model& model) {
  const Type2RuleBase& base = model.type2->base;
  Family family;
  family.kind = base.secondary == Secondary::kNone ? SetKind::kInterval : SetKind::kGeneral;
  family.groups = LabelNames(model.target.labels);
  for (int r = 0; r < Count(base.rules); ++r) {
    Premise& premise = family.premises.emplace_back();
    premise.id = Count(model.rules) + r + 1;
    premise.support =
        model.description ? model.description->type2_portraits[r].support : 1.0 / Count(base.rules);
    const std::optional<int> label = base.rules[r].label;
    premise.group = label ? *label : OwnGroup(family, premise.id);
    premise.terms = base.rules[r].terms;
  }
  if (family.kind == SetKind::kInterval) return family;
  family.scales_reach = base.secondary == Secondary::kScaled;
  family.secondary_sigma = base.secondary_sigma;
  family.planes.clear();
  for (const Type2Inference inference(base); const AlphaPlane& plane : inference.planes()) {
    family.planes.push_back({plane.alpha, plane.reach});
  }
  return family;
}

Family BoxFamily(const Evolver& evolver) {
  std::vector<int64_t> clusters;
  for (const Outline& cluster : evolver.Clusters()) clusters.push_back(cluster.id);
  const bool by_label = !evolver.labels().empty();
  Family family;
  family.kind = SetKind::kBox;
  family.groups = by_label ? LabelNames(evolver.labels()) : ClusterNames(clusters);
  for (BoxRule& rule : evolver.Rules()) {
    const int cluster = rule.cluster == 0 ? -1 : PlaceOf(clusters, rule.cluster);
    family.premises.push_back({Count(family.premises) + 1,
                               by_label ? rule.label - 1 : cluster,
                               rule.outline.share,
                               {},
                               std::move(rule.box)});
  }
  return family;
}

double Bell(double distance, double sigma) { return std::exp(-Square(distance / sigma) / 2); }

}  // namespace

std::vector<Family> FamiliesOf(const Model& model) {
  if (model.evolver) return {BoxFamily(*model.evolver)};
  std::vector<Family> families;
  if (!model.rules.empty()) families.push_back(Type1Family(model));
  if (model.type2_rules() > 0) families.push_back(Type2Family(model));
  for (Family& family : families) {
    std::ranges::stable_sort(family.premises, std::greater(), &Premise::support);
  }
  return families;
}

FuzzySet::FuzzySet(const Model& model, const Family& family, const Premise& premise,
                   const Variable& variable)
    : model_(model), family_(family), premise_(premise), variable_(variable) {
  PollCancel();
  for (const int feature : variable.features) {
    const auto term = std::ranges::lower_bound(premise.terms, feature, {}, &Type2Term::feature);
    if (term != premise.terms.end() && term->feature == feature) terms_.push_back(*term);
  }
}

Range FuzzySet::Grade(double value, const Plane& plane) const {
  if (const std::optional<Box>& box = premise_.box) {
    const int j = variable_.input;
    const BoxGrades grades =
        Box{{box->center[j]}, {box->inner[j]}, {box->outer[j]}}.GradesOf({&value, 1});
    return {grades.lower, grades.upper};
  }
  Range product{1, 1};
  for (const Type2Term& term : terms_) {
    const double gap =
        std::abs(variable_.Encode(model_, term.feature, value) - term.center.Middle());
    const double lower = Bell(gap + term.center.HalfWidth(), term.sigma.low);
    const double upper = Bell(std::max(gap - term.center.HalfWidth(), 0.0), term.sigma.high);
    const double reach = plane.reach * (family_.scales_reach ? upper : 1);
    product.low *= std::max(lower - reach, 0.0);
    product.high *= std::min(upper + reach, 1.0);
  }
  return product;
}

std::vector<double> FuzzySet::Knots() const {
  const Scale& scale = variable_.scale;
  std::vector<double> knots = scale.Steps(premise_.box ? 2 : kEvenKnots);
  if (scale.has_names()) return knots;
  if (const std::optional<Box>& box = premise_.box) {
    const int j = variable_.input;
    for (const double gap : {0.0, box->inner[j], box->outer[j]}) {
      for (const double side : {-1, 1}) {
        // A side can be upright, which takes a knot on it and one just past it.
        const double knot = ClampFinite(box->center[j] + side * gap);
        knots.insert(knots.end(), {knot, knot + side * 1e-6 * scale.range().HalfWidth()});
      }
    }
  } else if (!terms_.empty()) {
    const Type2Term& term = terms_.front();
    const Feature& feature = model_.features[term.feature];
    for (const double sigmas :
         {0.0, 0.2, 0.4, 0.6, 0.8, 1.0, 1.25, 1.5, 1.75, 2.0, 2.4, 2.8, 3.5}) {
      for (const double sigma : {term.sigma.low, term.sigma.high}) {
        knots.push_back(feature.Decode(term.center.low - sigmas * sigma));
        knots.push_back(feature.Decode(term.center.high + sigmas * sigma));
      }
    }
    knots.push_back(feature.Decode(term.center.Middle()));
  }
  std::erase_if(knots, [&](double knot) { return !scale.range().Contains(knot); });
  return Distinct(std::move(knots));
}

}  // namespace granular::draw
