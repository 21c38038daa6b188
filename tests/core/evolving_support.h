#pragma once

#include <functional>
#include <string_view>
#include <vector>

#include "core/evolve/evolver.h"
#include "support.h"

namespace granular::test {

using Readings = std::vector<double>;

// Its inputs are x1, x2, ...
inline Evolver NewEvolver(int inputs, std::string_view options = "{}") {
  std::vector<Column> columns;
  for (int j = 1; j <= inputs; ++j) columns.push_back({fmt::format("x{}", j)});
  return {ParseEvolveSettings(options), std::move(columns)};
}

// Standard normal values around a centre that is the same in every input.
inline Readings Around(double center, int inputs, Random& random) {
  Readings row(inputs);
  for (double& value : row) value = center + random.Normal();
  return row;
}

struct DatedEvent : Event {
  int row = 0;
};

// Learns draw(0) to draw(rows - 1).
inline std::vector<DatedEvent> Teach(Evolver& evolver, int rows,
                                     const std::function<Readings(int)>& draw) {
  std::vector<DatedEvent> dated;
  for (int row = 0; row < rows; ++row) {
    std::vector<Event> events;
    evolver.Learn(draw(row), {}, &events);
    for (const Event& event : events) dated.push_back({event, row});
  }
  return dated;
}

inline std::vector<DatedEvent> OfKind(std::vector<DatedEvent> events, EventKind kind) {
  std::erase_if(events, [&](const Event& event) { return event.kind != kind; });
  return events;
}

}  // namespace granular::test
