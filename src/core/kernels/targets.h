#pragma once

// Included before Highway. These targets would add compile time and next to no speed.
#define HWY_DISABLED_TARGETS (HWY_SSSE3 | HWY_AVX3_DL)
