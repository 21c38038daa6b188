#pragma once

#include <memory>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "core/evolve/evolver.h"
#include "pg/cell_reader.h"
#include "pg/stream/captured_row.h"
#include "pg/stream/definition.h"

// There is no registry. A stream is some triggers on its source and a table beside it, all named
// after the stream; src/sql/streams.sql makes them.
namespace granular::stream {

// Of the capturing trigger and of the table.
inline constexpr std::string_view kStreamPrefix = "granular_stream_";
inline constexpr std::string_view kMovesPrefix = "granular_moves_";

struct Stream {
  std::string name;  // in the database's encoding
  Oid source = InvalidOid;
  // Why the stream cannot work. If there is a reason, what follows may be missing.
  std::string problem;
  // The catalogs have changed since this was read from them.
  bool stale = false;

  Oid table = InvalidOid;
  Oid index = InvalidOid;
  // A subscription copies the table from the publisher, whose stream has learned the rows already.
  bool mirrored = false;

  std::vector<SqlField> inputs;
  std::vector<SqlField> per;
  std::vector<SqlField> row_key;
  std::optional<SqlField> label;
  int keep_events = 0;
  int max_keys = 0;
  std::optional<Evolver> blank;

  // The size of the stored model of keys that this backend has seen to have one. Only a hint.
  std::unordered_map<Lane, size_t> model_bytes;

  std::string QuotedName() const;
};

using StreamPointer = std::shared_ptr<Stream>;

// An error if no stream has this name.
Oid SourceOfStream(const std::string& name);

// The table on which the trigger, or the one that it was cloned from, was created.
Oid SourceOfTrigger(Oid trigger);

// Cached until it is stale. Checks no rights.
StreamPointer LookUpStream(Oid source, const std::string& name);

// Also locks the stream's table, so that what is returned stays true.
StreamPointer LockStream(Oid source, const std::string& name, int lock_mode);

}  // namespace granular::stream
