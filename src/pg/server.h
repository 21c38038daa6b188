#pragma once

// PostgreSQL redefines printf, gettext and others, which breaks these if they come later.
#include <fmt/core.h>

#include <locale>
#include <string>

// PostgreSQL 15 would leave the entry points hidden along with everything else.
#define PGDLLEXPORT __attribute__((visibility("default")))

extern "C" {
#include "postgres.h"
// postgres.h has to come first.
#include "catalog/pg_type.h"
#include "fmgr.h"
#if PG_VERSION_NUM >= 160000
#include "varatt.h"
#endif
}
