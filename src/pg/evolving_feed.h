#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/base/bounded_cache.h"
#include "core/model/model.h"
#include "pg/row_source.h"

namespace granular {

// Reads an evolver's inputs and label from rows of the source's present type.
class Feed {
 public:
  Feed(const Evolver& evolver, const RowSource& source);

  // The cells of the inputs, and then that of the label.
  Row Read(const RowSource& source) { return reader_.Read(source); }
  void Teach(Row cells, Evolver& evolver);
  size_t bytes() const { return reader_.bytes(); }

 private:
  RowReader reader_;
  std::vector<double> readings_;
};

// What one row type and set of options call for.
struct Blank {
  Evolver evolver;
  std::map<std::string, std::string> ignored;
};

// The rows that one call of `evolve` or `backtest` in a query is given.
class EvolvingSite {
 public:
  struct Recipe {
    std::shared_ptr<const Blank> blank;
    Feed feed;
  };

  // Makes the record the source's row.
  Recipe& Load(FunctionCallInfo fcinfo, Datum record, NullableDatum options);
  const RowSource& source() const { return source_; }

 private:
  static constexpr size_t kCacheBytes = size_t{8} << 20;

  RowSource source_;
  BoundedCache<Recipe> recipes_{kCacheBytes};
};

// The model of one group or partition, which is freed with a memory context.
class Evolution {
 public:
  static Evolution& New(MemoryContext context);

  // The evolver for rows of this recipe. An error if earlier rows had another.
  Evolver& For(const EvolvingSite::Recipe& recipe);
  void SkipRow();

  // Nothing if no row was learned.
  std::optional<Model> Finish() const;

 private:
  void Account();

  MemoryContext context_ = nullptr;
  std::shared_ptr<const Blank> blank_;
  std::optional<Evolver> evolver_;
  int64_t null_rows_ = 0;  // before the first row that has a type
  size_t accounted_bytes_ = 0;
};

}  // namespace granular
