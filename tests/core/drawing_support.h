#pragma once

#include <gtest/gtest.h>

#include <string>

#include "core/draw/curves.h"
#include "core/draw/plot.h"
#include "core/draw/report.h"
#include "core/draw/variable.h"

namespace granular::test {

// A coordinate that is not finite makes the drawing throw. This finds those in the words.
inline void ExpectSoundMarkup(std::string_view markup) {
  for (const std::string_view word : {"nan", "inf"}) {
    const size_t at = markup.find(word);
    ASSERT_EQ(at, std::string_view::npos) << markup.substr(std::max<size_t>(at, 100) - 100, 200);
  }
  ASSERT_TRUE(
      std::ranges::all_of(markup, [](char c) { return c == '\n' || (c >= ' ' && c <= '~'); }));
}

// None of the model's names may hold "nan" or "inf".
inline void ExpectSoundPictures(const Model& model) {
  Predictor predictor(model);
  ExpectSoundMarkup(draw::Report(predictor));
  ExpectSoundMarkup(draw::Plot(predictor));
  const std::vector<draw::Variable> variables = draw::VariablesOf(model);
  if (!variables.empty()) ExpectSoundMarkup(draw::Plot(predictor, variables.back().name));
  if (variables.size() > 1) {
    ExpectSoundMarkup(draw::Plot(predictor, variables.back().name, variables.front().name));
  }
  draw::TraceCurves(model, 5, [](const draw::CurvePoint& point) {
    const Range grade = point.grade;
    ASSERT_TRUE(std::isfinite(point.x) && 0 <= grade.low && grade.low <= grade.high &&
                grade.high <= 1);
  });
}

}  // namespace granular::test
