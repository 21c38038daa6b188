#pragma once

// A server built against an old C library, as conda-forge's are, asks for this header. Since glibc
// 2.26 its content is in locale.h.
#include <locale.h>
