#include "core/export/export.h"

#include "core/base/error.h"
#include "core/base/spelling.h"
#include "core/export/fis.h"
#include "core/export/fll.h"
#include "core/export/sql.h"

namespace granular {
namespace {

std::string Write(const Model& model, std::string_view format) {
  if (format == "sql") return AnswerSql(model);
  if (format == "fll") return FllText(model);
  if (format == "fis") return FisText(model);
  if (format == "inputs") return InputsSql(model);
  throw Error(Fault::kBadArgument, fmt::format("there is no export format {}", Quoted(format)),
              R"(The formats are "sql", "fll", "fis" and "inputs".)");
}

}  // namespace

std::string Export(const Model& model, std::string_view format,
                   std::optional<std::string_view> label) {
  if (!label) return Write(model, format);
  if (format != "sql" || model.task != Task::kClassifier) {
    throw Error(Fault::kBadArgument,
                R"(only the export of a classifier model to format "sql" takes a label)",
                "Leave out the label.");
  }
  return ProbabilitySql(model, model.target.FindLabel(*label));
}

}  // namespace granular
