#include "core/draw/report_quality.h"

#include <fmt/core.h>

#include "core/base/rounding.h"
#include "core/draw/markup.h"
#include "core/draw/phrases.h"
#include "core/present/wording.h"

namespace granular::draw {
namespace {

// A difference below this share of the error is called none.
constexpr double kSlight = 0.02;
constexpr double kFewRows = 100;

// The error of a regressor or the accuracy of a classifier, on rows that were held out.
struct Measured {
  double own;
  double linear;
  const Figures* figures;

  std::optional<double> operator[](const std::string& name) const {
    const auto found = figures->find(name);
    return found == figures->end() ? std::nullopt : std::optional(found->second);
  }
};

std::optional<Measured> MeasuredOf(const Model& model) {
  if (!model.training) return std::nullopt;
  const std::string name = model.target.has_labels() ? "accuracy" : "rmse";
  // The figures of a model written by hand may be anything.
  const Range possible{0, model.target.has_labels() ? 1 : kLargest};
  for (const Figures* figures : {&model.training->cross_validation, &model.training->validation}) {
    const Measured found{0, 0, figures};
    const double own = found[name].value_or(-1);
    const double linear = found["linear_" + name].value_or(-1);
    if (possible.Contains(own) && possible.Contains(linear)) return Measured{own, linear, figures};
  }
  return std::nullopt;
}

std::string ErrorText(double error, Unit unit) {
  if (unit != Unit::kPlain) return ChangeText(error, unit).substr(1);
  return AmountText(error > 0 ? RoundToPower(error, LeadingPower(error) - 2) : 0, unit);
}

std::string ShareText(double share) { return PercentText(Range{0, 1}.Clamp(share)); }

std::string Verdict(double error, double linear_error, std::string_view what) {
  if (std::abs(error - linear_error) <= kSlight * linear_error) {
    return "A plain linear formula does about as well.";
  }
  if (error > linear_error) return "A plain linear formula did better on those rows.";
  return fmt::format("That is {} {} than with a plain linear formula.",
                     ShareText(1 - error / linear_error), what);
}

void AddErrors(const Model& model, const Measured& measured, Page& page) {
  const Unit unit = model.target.unit;
  page.Paragraph(
      fmt::format("In a test on rows that were held back, its estimate of {} was "
                  "typically off by {}. {}",
                  InSentence(model.target.name), ErrorText(measured.own, unit),
                  Verdict(measured.own, measured.linear, "less error")));
  const double most = std::max(measured.own, measured.linear);
  page.Bars(
      std::array{Bar{"Error of this model", measured.own / most, ErrorText(measured.own, unit)},
                 Bar{"Error of a linear formula", measured.linear / most,
                     ErrorText(measured.linear, unit), true}});
}

std::optional<Bar> CommonestLabel(const Model& model) {
  if (!model.description) return std::nullopt;
  const Description& description = *model.description;
  std::vector<double> shares(model.target.labels.size());
  for (const Portrait& portrait :
       model.rules.empty() ? description.type2_portraits : description.portraits) {
    for (size_t k = 0; k < shares.size(); ++k)
      shares[k] += portrait.support * portrait.label_shares[k];
  }
  const int label = ArgMax(shares);
  return Bar{fmt::format("Always answering {}", InSentence(model.target.labels[label])),
             shares[label], ShareText(shares[label]), true};
}

void AddAccuracy(const Model& model, const Measured& measured, Page& page) {
  page.Paragraph(
      fmt::format("In a test on rows that were held back, it got {} right for {} of them. {}",
                  InSentence(model.target.name), ShareText(measured.own),
                  Verdict(1 - measured.own, 1 - measured.linear, "fewer mistakes")));
  std::vector<Bar> bars = {{"This model", measured.own, ShareText(measured.own)},
                           {"A linear formula", measured.linear, ShareText(measured.linear), true}};
  if (std::optional<Bar> commonest = CommonestLabel(model)) bars.push_back(std::move(*commonest));
  page.Bars(bars);
}

void AddCoverage(const Model& model, std::optional<double> measured, Page& page) {
  if (!model.type2 || !model.type2->calibration) return;
  const Calibration& calibration = *model.type2->calibration;
  // A note explains a coverage that the rows were too few for.
  if (calibration.ScoreAt(calibration.coverage) == kInfinity) return;
  page.Paragraph(fmt::format(
      "Each answer comes with {} that should hold the real outcome for {} of new rows.{}",
      model.target.has_labels() ? "a short list of labels" : "a range",
      ShareText(calibration.coverage),
      measured ? fmt::format(" In the test it did for {}.", ShareText(*measured)) : ""));
}

std::string HowMeasured(const Model& model, const Measured& measured) {
  const auto count = [&](const char* name) {
    return static_cast<int64_t>(Range{0, kMaxCount}.Clamp(measured[name].value_or(0)));
  };
  std::string text =
      measured["folds"]
          ? fmt::format("Measured by {}-fold cross-validation on {}.", count("folds"),
                        Counted(count("rows"), "row"))
          : fmt::format(
                "Measured on {} set aside while the rules were chosen. They helped to "
                "choose, so the figure may flatter a little.",
                Counted(count("rows"), "row"));
  if (count("rows") < kFewRows) text += " With so few rows it is only a rough guide.";
  return model.target.has_labels() ? text : text + " The error is a root mean square.";
}

}  // namespace

std::optional<Fact> HeadlineQuality(const Model& model) {
  const std::optional<Measured> measured = MeasuredOf(model);
  if (!measured) return std::nullopt;
  return model.target.has_labels() ? Fact{"right in a test", ShareText(measured->own)}
                                   : Fact{"typical error in a test",
                                          "\u00B1" + ErrorText(measured->own, model.target.unit)};
}

void AddQuality(const Model& model, Page& page) {
  page.Heading("How good is it?");
  const std::optional<Measured> measured = MeasuredOf(model);
  if (!measured) {
    page.Paragraph("This model records no test on rows that were held back.");
    AddCoverage(model, std::nullopt, page);
    page.Aside("granular.evaluate measures it on any rows whose outcome is known.");
    return;
  }
  (model.target.has_labels() ? AddAccuracy : AddErrors)(model, *measured, page);
  AddCoverage(model, (*measured)["coverage"], page);
  page.Aside(HowMeasured(model, *measured));
}

}  // namespace granular::draw
