#include "core/export/sql_text.h"

namespace granular {
namespace {

// The server recurses once for each term of a sum.
constexpr size_t kLongestSum = 256;

std::string Enclosed(std::string_view text, char quote, std::string_view doubled) {
  std::string result(1, quote);
  for (const char letter : text) {
    if (letter == '\0') RefuseExport("sql", "a name or value with a zero byte", "Rename it.");
    result.append(doubled.find(letter) == std::string_view::npos ? 1 : 2, letter);
  }
  return result + quote;
}

}  // namespace

std::string SqlLiteral(std::string_view text) {
  return (text.find('\\') == std::string_view::npos ? "" : "E") + Enclosed(text, '\'', "'\\");
}

std::string SqlIdentifier(std::string_view name) { return Enclosed(name, '"', "\""); }

std::string SqlFloat(double value) {
  return value < 0 ? fmt::format("({})::float8", value) : fmt::format("{}::float8", value + 0.0);
}

std::string Minus(std::string_view x, double value) {
  if (value == 0) return std::string(x);
  return fmt::format("({} {} {})", x, value < 0 ? '+' : '-', std::abs(value));
}

std::string Squared(std::string_view x) { return fmt::format("{0} * {0}", x); }

std::string LogGaussian(std::string_view gap, double sigma) {
  return Squared(fmt::format("({} * {})", gap, 1 / sigma)) + " * -0.5";
}

std::string Clamped(std::string x, Range range) {
  if (range.low > -kLargest) x = fmt::format("greatest({}, {})", x, range.low);
  if (range.high < kLargest) x = fmt::format("least({}, {})", x, range.high);
  return x;
}

std::string Sum(std::span<const std::string> terms) {
  if (terms.size() <= kLongestSum) return Joined(terms, " + ");
  const size_t half = terms.size() / 2;
  return fmt::format("({}) + ({})", Sum(terms.first(half)), Sum(terms.subspan(half)));
}

std::string Greatest(std::span<const std::string> values) {
  return fmt::format("greatest({})", Joined(values, ", "));
}

std::string Least(std::span<const std::string> values) {
  return fmt::format("least({})", Joined(values, ", "));
}

std::string Weight(std::string_view logarithm) {
  return fmt::format("exp(greatest({}, -300))", logarithm);
}

std::string Choice(std::string_view best, std::span<const std::string> values,
                   std::span<const std::string> answers) {
  std::string text = fmt::format("CASE {}", best);
  for (size_t k = 0; k < values.size(); ++k) {
    text += fmt::format(" WHEN {} THEN {}", values[k], answers[k]);
  }
  return text + " END";
}

}  // namespace granular
