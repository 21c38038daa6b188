#pragma once
#include <cstdlib>
#include <string>
extern "C" __attribute__((weak, visibility("default"))) const char* GetConfigOption(const char*,
                                                                                    bool, bool);
namespace granular {
inline double Tune(const char* n, double d) {
  if (!GetConfigOption) return d;
  const char* v = GetConfigOption((std::string("t.") + n).c_str(), true, false);
  return v && *v ? atof(v) : d;
}
}  // namespace granular
