#pragma once

#include <memory_resource>

#include "pg/guard.h"

namespace granular {

// Lets C++ containers live in a memory context, where hash aggregation can count them and an abort
// frees them.
class ContextMemory final : public std::pmr::memory_resource {
 public:
  explicit ContextMemory(MemoryContext context) : context_(context) {}

 private:
  void* do_allocate(size_t bytes, size_t /*alignment*/) override {
    return CallServer([&] { return MemoryContextAllocHuge(context_, bytes); });
  }
  void do_deallocate(void* pointer, size_t /*bytes*/, size_t /*alignment*/) override {
    pfree(pointer);
  }
  bool do_is_equal(const memory_resource& other) const noexcept override { return this == &other; }

  MemoryContext context_;
};

// A new object on the heap, which is deleted when the context is reset.
template <class T>
T* NewOwnedBy(MemoryContext context) {
  auto* callback = static_cast<MemoryContextCallback*>(
      CallServer([&] { return MemoryContextAllocZero(context, sizeof(MemoryContextCallback)); }));
  callback->func = [](void* state) { delete static_cast<T*>(state); };
  callback->arg = new T();
  MemoryContextRegisterResetCallback(context, callback);
  return static_cast<T*>(callback->arg);
}

// The object that one place in a query keeps between its calls. It is deleted with the query.
template <class T>
T& CallSiteState(FunctionCallInfo fcinfo) {
  FmgrInfo* site = fcinfo->flinfo;
  if (site->fn_extra == nullptr) site->fn_extra = NewOwnedBy<T>(site->fn_mcxt);
  return *static_cast<T*>(site->fn_extra);
}

}  // namespace granular
