#include "core/learn/footprints.h"

#include <cmath>

#include "core/base/cancel.h"
#include "core/base/lists.h"
#include "core/cluster/fuzzy_c_means.h"
#include "core/cluster/subtractive.h"

namespace granular {
namespace {

constexpr double kLeastPublishedSigma = 0.01;
constexpr double kPriorRows = 2;
constexpr double kMostVariation = 0.99;

// Where the two forms differ. Each list has an entry for each input.
struct Form {
  bool published;
  FuzzyCMeansSettings clustering;
  std::span<const double> least_sigmas;
  std::span<const Range> origins;
};

// Every other row. A single row is in both halves.
Matrix Half(const Matrix& points, int first) {
  std::vector<int> rows;
  for (int i = std::min(first, points.rows() - 1); i < points.rows(); i += 2) rows.push_back(i);
  return points.Rows(rows);
}

// A sample of rows, split among the centres that they are nearest to.
class Clusters {
 public:
  Clusters(const Matrix& points, Matrix centers, const Form& form)
      : points_(points), centers_(std::move(centers)), form_(form), members_(centers_.rows()) {
    const std::vector<int> nearest = NearestCenters(points, centers_);
    for (int i = 0; i < points.rows(); ++i) members_[nearest[i]].push_back(i);
  }

  const Matrix& centers() const { return centers_; }

  std::vector<double> Values(int cluster, int input) const {
    std::vector<double> values;
    for (const int row : members_[cluster]) values.push_back(points_[row][input]);
    return values;
  }

  double Sigma(int cluster, int input) const {
    const std::vector<double> values = Values(cluster, input);
    const double count = Count(values);
    double squares = 0;
    for (const double value : values) squares += Square(value - centers_[cluster][input]);
    const double sigma = !form_.published ? std::sqrt((squares + kPriorRows) / (count + kPriorRows))
                         : count > 1      ? std::sqrt(squares / (count - 1))
                                          : SampleSigma(input);
    return std::max(sigma, form_.least_sigmas[input]);
  }

 private:
  double SampleSigma(int input) const {
    const std::vector<double> values = ColumnOf(points_, input);
    return Extent(values).HalfWidth() > 0 ? StandardScaling(values).scale : 0;
  }

  const Matrix& points_;
  Matrix centers_;
  const Form& form_;
  std::vector<std::vector<int>> members_;
};

Matrix FindCenters(const Matrix& points, Footprint footprint, int rules, const Form& form,
                   Random& random) {
  if (footprint != Footprint::kTwoSampleSubtractive) {
    return FuzzyCMeans(points, SeedCenters(points, rules, random), form.clustering);
  }
  Matrix cube = points;
  if (!form.published) ScaleToUnitCube(cube);
  return points.Rows(
      SubtractiveCenters(cube, {.most_centers = rules, .take_every_peak = !form.published}));
}

template <class TermOf>
std::vector<Type2Rule> MakeRules(int count, const Form& form, TermOf term_of) {
  std::vector<Type2Rule> rules(count);
  for (int j = 0; j < Count(form.least_sigmas); ++j) {
    for (int r = 0; r < count; ++r) {
      PollCancel();
      rules[r].terms.push_back(term_of(r, j));
    }
  }
  return rules;
}

// The sigma is uncertain by as much as two samples disagree on it.
std::vector<Type2Rule> TwoSamplePremises(const Matrix& points, Footprint footprint, int rules,
                                         const Form& form, Random& random) {
  const Matrix even = Half(points, 0);
  const Matrix odd = Half(points, 1);
  const Clusters first(even, FindCenters(even, footprint, rules, form, random), form);
  const Clusters second(odd,
                        footprint == Footprint::kTwoSampleFcm
                            ? FuzzyCMeans(odd, first.centers(), form.clustering)
                            : first.centers(),
                        form);
  return MakeRules(first.centers().rows(), form, [&](int r, int j) {
    const double center = std::midpoint(first.centers()[r][j], second.centers()[r][j]);
    return Type2Term{
        j, {center, center}, Extent(std::array{first.Sigma(r, j), second.Sigma(r, j)})};
  });
}

std::vector<Type2Rule> Premises(const Matrix& points, Footprint footprint, int rules,
                                const Form& form, Random& random) {
  if (footprint == Footprint::kTwoSampleSubtractive || footprint == Footprint::kTwoSampleFcm) {
    return TwoSamplePremises(points, footprint, rules, form, random);
  }
  const Clusters clusters(points, FindCenters(points, footprint, rules, form, random), form);
  return MakeRules(clusters.centers().rows(), form, [&](int r, int j) {
    const double center = clusters.centers()[r][j];
    const double sigma = clusters.Sigma(r, j);
    Type2Term term{j, {center, center}, {sigma, sigma}};
    if (footprint == Footprint::kJustifiable) {
      // The centre is uncertain by as much as the justifiable interval is lopsided.
      const Range reach = JustifiableReach(clusters.Values(r, j), form.published ? 0 : 1 / sigma);
      const double lopsided = std::abs(reach.low + reach.high);
      term.center = {center - lopsided, center + lopsided};
    } else if (footprint == Footprint::kVariation) {
      const Range origin = form.origins[j];
      const double level = std::max(center - origin.low, origin.high - center);
      const double variation = sigma / std::max(level, sigma / kMostVariation);
      term.sigma = {sigma * (1 - variation), sigma * (1 + variation)};
    }
    return term;
  });
}

// `sorted` holds distances from the median; those on the other side are not positive.
double JustifiableLength(std::span<const double> sorted, double alpha) {
  double length = 0;
  double best = -kInfinity;
  int covered = 0;
  for (const double distance : sorted) {
    if (distance <= 0) continue;
    const double merit = std::log(++covered) - alpha * distance;
    if (merit <= best) continue;
    best = merit;
    length = distance;
  }
  return length;
}

}  // namespace

std::vector<Type2Rule> PublishedPremises(const Matrix& points, std::span<const Range> origins,
                                         Footprint footprint, int rules, Random& random) {
  const std::vector<double> least_sigmas(origins.size(), kLeastPublishedSigma);
  return Premises(points, footprint, rules, {true, {}, least_sigmas, origins}, random);
}

std::vector<Type2Rule> ShrunkPremises(const Matrix& points, std::span<const double> least_sigmas,
                                      Footprint footprint, int rules, Random& random) {
  const FuzzyCMeansSettings quick{.fuzziness = 1.5, .iterations = 30, .tolerance = 1e-3};
  std::vector<Range> extents(points.columns());
  for (int j = 0; j < points.columns(); ++j) extents[j] = Extent(ColumnOf(points, j));
  return Premises(points, footprint, rules, {false, quick, least_sigmas, extents}, random);
}

Range JustifiableReach(std::span<const double> values, double alpha) {
  if (values.empty()) return {0, 0};
  std::vector<double> above = Sorted(values);
  const double median = std::midpoint(above[(above.size() - 1) / 2], above[above.size() / 2]);
  for (double& value : above) value -= median;
  std::vector<double> below(above.rbegin(), above.rend());
  for (double& value : below) value = -value;
  return {-JustifiableLength(below, alpha), JustifiableLength(above, alpha)};
}

std::vector<Scaling> ScaleToUnitCube(Matrix& points) {
  std::vector<Scaling> scalings;
  for (int j = 0; j < points.columns(); ++j) {
    PollCancel();
    const Range extent = Extent(ColumnOf(points, j));
    const double width = extent.high - extent.low;
    scalings.push_back({extent.low, width > 0 ? width : 1});
    for (int i = 0; i < points.rows(); ++i) points[i][j] = scalings[j].Apply(points[i][j]);
  }
  return scalings;
}

}  // namespace granular
