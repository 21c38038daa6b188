// Parsed once for all tests; see core/base/precompiled.h.

#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include "core/base/precompiled.h"
