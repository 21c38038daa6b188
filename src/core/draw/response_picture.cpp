#include "core/draw/response_picture.h"

#include <fmt/core.h>

#include "core/draw/markup.h"
#include "core/draw/phrases.h"
#include "core/present/wording.h"

namespace granular::draw {
namespace {

constexpr int kLeastSteps = 9;
constexpr int kMostSteps = 161;
constexpr int kMostSeries = 10;

struct Response {
  std::vector<double> xs;
  std::vector<std::vector<Subject::Answer>> answers;  // for each x
};

Response Sweep(Subject& subject, const Variable& variable, int steps) {
  Response response{variable.scale.Steps(steps), {}};
  for (const double x : response.xs)
    response.answers.push_back(subject.Ask({{&variable, x}}, true));
  return response;
}

// Of two labels, the line of the first would only mirror that of the second.
std::vector<int> SeriesToDraw(const Model& model, std::span<const Response> responses) {
  if (IsYesOrNo(model)) return {1};
  std::vector<double> peaks(responses.front().answers.front().size());
  for (const Response& response : responses) {
    for (const std::vector<Subject::Answer>& answers : response.answers) {
      for (size_t k = 0; k < peaks.size(); ++k) peaks[k] = std::max(peaks[k], answers[k].value);
    }
  }
  std::vector<int> series = OrderBy(Count(peaks), [&](int k) { return -peaks[k]; });
  series.resize(std::min(Count(series), kMostSeries));
  std::ranges::sort(series);
  return series;
}

Scale AnswerScale(const Model& model, std::span<const Response> responses) {
  if (model.task != Task::kRegressor && !IsYesOrNo(model)) return Scale::OfShares();
  Range range{kInfinity, -kInfinity};
  for (const Response& response : responses) {
    for (const std::vector<Subject::Answer>& answers : response.answers) {
      const Subject::Answer& answer = answers.back();
      range = Hull(range, Hull(answer.band, {answer.value, answer.value}));
    }
  }
  // A rare label's probability would lie flat along the bottom.
  if (IsYesOrNo(model)) return Scale::OfShares({0, std::clamp(1.3 * range.high, 0.01, 1.0)});
  Range wider = range.Widened(0.06);
  if (range.low >= 0) wider.low = std::max(wider.low, 0.0);
  return Scale(wider, model.target.unit);
}

// Returns whether there was a band to draw.
bool DrawSeries(Chart& chart, const Response& response, int series, double shift,
                std::string_view tip) {
  std::vector<double> values;
  std::vector<Range> bands;
  for (const std::vector<Subject::Answer>& answers : response.answers) {
    values.push_back(answers[series].value);
    bands.push_back(answers[series].band);
  }
  const bool has_band = std::ranges::any_of(bands, [](Range band) { return band.low < band.high; });
  if (has_band) chart.Band(response.xs, bands, shift, {.colour = ColourOf(series), .fill = 0.2});
  chart.Curve(response.xs, values, shift, {.colour = ColourOf(series), .stroke = 1, .width = 2.2},
              tip);
  return has_band;
}

std::string BandSentence(const Model& model) {
  if (model.type2 && model.type2->calibration) {
    return fmt::format(" The shaded range should hold {} of real outcomes.",
                       PercentText(model.type2->calibration->coverage));
  }
  return model.task == Task::kRegressor ? " The shaded range is the model's own uncertainty, and "
                                          "promises no share of outcomes."
                                        : " The shading runs from the lower to the upper grade.";
}

}  // namespace

Picture ResponsePicture(Subject& subject, std::span<const Variable> variables, Size size) {
  const Model& model = subject.model();
  const int steps =
      std::clamp(subject.affordable_rows() / Count(variables), kLeastSteps, kMostSteps);
  std::vector<Response> responses;
  for (const Variable& variable : variables) responses.push_back(Sweep(subject, variable, steps));
  const std::vector<int> series = SeriesToDraw(model, responses);
  const Scale scale = AnswerScale(model, responses);
  const bool has_groups = model.task != Task::kRegressor && !IsYesOrNo(model);

  Picture picture;
  bool has_band = false;
  for (int v = 0; v < Count(variables); ++v) {
    Chart chart(AxisOf(variables[v]), {"", scale}, size);
    for (int s = 0; s < Count(series); ++s) {
      has_band |= DrawSeries(chart, responses[v], series[s], SideBySide(s, Count(series)),
                             has_groups ? subject.family().groups[series[s]] : "");
    }
    picture.charts.push_back(chart.Finish());
  }
  const bool is_one = variables.size() == 1;
  picture.title = fmt::format("{}, by {}", AnswerName(subject),
                              is_one ? InSentence(variables[0].name) : "each input");
  picture.caption = fmt::format(
      "What the model answers as {} changes.{}{}", is_one ? "this input" : "one input at a time",
      has_band ? BandSentence(model) : "",
      is_one ? OtherInputs(subject, {variables.data()}) : OtherInputs(subject, {}));
  if (has_groups) {
    picture.legend = KeysOf(subject.family(), series);
    picture.caption += NotDrawn(Count(subject.family().groups) - Count(series), "lower line");
  }
  return picture;
}

}  // namespace granular::draw
