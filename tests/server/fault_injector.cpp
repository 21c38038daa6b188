// A library that test_faults.py preloads into a server. It counts allocations, and at a chosen one
// makes memory run out or cancels the query. The file that FAULT_CONTROL names holds a Control.
#include <dlfcn.h>
#include <execinfo.h>
#include <fcntl.h>
#include <link.h>
#include <malloc.h>
#include <pthread.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <exception>

// NOLINTBEGIN(readability-identifier-naming, readability-inconsistent-declaration-parameter-name)
extern "C" {
void* __libc_malloc(size_t size);
void* __libc_calloc(size_t count, size_t size);
void* __libc_realloc(void* old, size_t size);
void* __libc_memalign(size_t alignment, size_t size);
void __libc_free(void* pointer);
}

namespace {

enum Fault : int64_t { kNone, kFailOnce, kFailFromThenOn, kCancel };

struct Control {
  std::atomic<int64_t> fault;
  std::atomic<int64_t> countdown;  // of allocations, in any process
  std::atomic<int64_t> injected;
  std::atomic<int64_t> watched_process;
  std::atomic<int64_t> watched_bytes;  // allocated less freed
};

using Frames = std::array<void*, 64>;

Control* control = nullptr;
pid_t process = 0;

// How PostgreSQL fares on its own without memory is not our subject.
bool GranularIsRunning() {
  static bool is_looking = false;
  if (is_looking) return false;
  is_looking = true;
  Frames frames{};
  const int count = backtrace(frames.data(), frames.size());
  const bool found = std::any_of(frames.begin(), frames.begin() + count, [](void* frame) {
    dl_find_object object{};
    return _dl_find_object(frame, &object) == 0 &&
           std::strstr(object.dlfo_link_map->l_name, "/granular.so") != nullptr;
  });
  is_looking = false;
  return found;
}

bool ShouldFail() {
  if (control == nullptr || control->fault == kNone || --control->countdown >= 0) return false;
  if (!GranularIsRunning()) return false;
  ++control->injected;
  const int64_t fault = control->fault;
  if (fault != kFailFromThenOn) control->fault = kNone;
  if (fault == kCancel) raise(SIGINT);
  return fault != kCancel;
}

void* Tally(void* pointer, int64_t sign) {
  if (control != nullptr && control->watched_process == process) {
    control->watched_bytes += sign * static_cast<int64_t>(malloc_usable_size(pointer));
  }
  return pointer;
}

template <class Allocate>
void* Intercept(Allocate allocate) {
  if (!ShouldFail()) return Tally(allocate(), 1);
  errno = ENOMEM;
  return nullptr;
}

__attribute__((constructor)) void Start() {
  GranularIsRunning();  // which loads the unwinder
  std::set_terminate([] {
    Frames frames{};
    backtrace_symbols_fd(frames.data(), backtrace(frames.data(), frames.size()), STDERR_FILENO);
    std::abort();
  });
  pthread_atfork(nullptr, nullptr, [] { process = getpid(); });
  process = getpid();
  const int file = open(std::getenv("FAULT_CONTROL"), O_RDWR);
  control = static_cast<Control*>(
      mmap(nullptr, sizeof(Control), PROT_READ | PROT_WRITE, MAP_SHARED, file, 0));
  close(file);
}

}  // namespace

extern "C" {

void* malloc(size_t size) noexcept {
  return Intercept([&] { return __libc_malloc(size); });
}

void* calloc(size_t count, size_t size) noexcept {
  return Intercept([&] { return __libc_calloc(count, size); });
}

void* realloc(void* old, size_t size) noexcept {
  return Intercept([&] { return __libc_realloc(Tally(old, -1), size); });
}

void* aligned_alloc(size_t alignment, size_t size) noexcept {
  return Intercept([&] { return __libc_memalign(alignment, size); });
}

void free(void* pointer) noexcept { __libc_free(Tally(pointer, -1)); }
}
// NOLINTEND(readability-identifier-naming, readability-inconsistent-declaration-parameter-name)
