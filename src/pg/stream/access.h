#pragma once

#include <functional>

#include "pg/stream/store.h"

// The one way from a SQL function to a stream: it checks the caller's rights and takes the locks.
namespace granular::stream {

// Models and events reveal rows, so they take the right to read every row of the source.
void RequireReader(Oid source, const std::string& name);

// The stream that the first argument names. An error if it is NULL.
std::string NameArgument(FunctionCallInfo fcinfo);

using StreamWork = std::function<void(Stream&, Store&)>;

// For a reader, under the query's snapshot.
void ReadStream(Oid source, const std::string& name, const StreamWork& work);

// Waits for the lock for settling, and sees all that has committed by then.
enum class Right { kReader, kOwner };
void ChangeStream(Oid source, const std::string& name, Right right, const StreamWork& work);

}  // namespace granular::stream
