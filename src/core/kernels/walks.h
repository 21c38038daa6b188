#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/kernels/panel.h"

// Type-1 inference at a point that changes a feature or two at a time. Like the kernels of panel.h,
// it gives the same bits on every processor.
namespace granular {

// A change of one feature, to what conditions and lines then see.
struct Move {
  int feature;
  double from;
  double for_conditions;
  double for_lines;
};

// The moves that are made between two answers.
using Stride = std::span<const Move>;

struct WalkedRules {
  Panel centers;
  Panel sharpness;
  Panel slopes;                    // each output's for the first feature, then for the next
  std::vector<uint8_t> has_terms;  // by feature
};

struct WalkState {
  Panel logs;     // as from LogFirings
  Panel values;   // of each rule's line, with a dimension for each output
  Panel weights;  // room to work in
};

// Takes the strides in turn, and writes the outputs after each.
void WalkRules(const WalkedRules& rules, std::span<const Stride> strides, WalkState& state,
               double* outputs);

}  // namespace granular
