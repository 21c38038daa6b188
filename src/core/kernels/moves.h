#pragma once

#include "core/kernels/panel.h"

// Updates of the rules' logarithms and lines when a single feature changes. Like those of panel.h,
// they give the same bits on every processor.
namespace granular {

// Brings what LogFirings gave up to date.
void MoveLogFirings(const Panel& centers, const Panel& sharpness, int feature, double from,
                    double to, Panel& logs);

// `values` has a dimension for each output, and `slopes` has those of the first feature, then those
// of the next.
void MoveLineValues(const Panel& slopes, int feature, double step, Panel& values);

// For each dimension of `values`, the sum over the items of share * value.
void BlendValues(const Panel& shares, const Panel& values, double* out);

}  // namespace granular
