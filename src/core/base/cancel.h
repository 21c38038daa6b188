#pragma once

namespace granular {

// The host sets this to a function that throws when the user has cancelled.
inline void (*cancel_hook)() = nullptr;

// Every long loop calls this at least once in a few milliseconds.
inline void PollCancel() {
  if (cancel_hook != nullptr) cancel_hook();
}

}  // namespace granular
