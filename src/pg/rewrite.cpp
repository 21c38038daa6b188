// The planner support function of the asking functions. It turns f(model, t, ...) into
// _f(model, '{a,b}', ..., t.a, t.b): building a record costs more than the prediction, and fetches
// every toasted column whether the model uses it or not.
#include "pg/guard.h"

extern "C" {
#include "access/htup_details.h"
#include "catalog/pg_collation.h"
#include "catalog/pg_proc.h"
#include "funcapi.h"
#include "miscadmin.h"
#include "nodes/makefuncs.h"
#include "nodes/pathnodes.h"
#include "nodes/supportnodes.h"
#include "optimizer/optimizer.h"
#include "utils/acl.h"
#include "utils/array.h"
#include "utils/builtins.h"
#include "utils/catcache.h"
#include "utils/lsyscache.h"
#include "utils/syscache.h"
}

namespace granular {
namespace {

// Everything here runs inside one CallServer.

// By the catalog alone, so that neither the search path nor the caller's rights play a part.
Oid ColumnsForm(Oid function, int arguments) {
  const Oid schema = get_func_namespace(function);
  CatCList* candidates = SearchSysCacheList1(
      PROCNAMEARGSNSP, CStringGetDatum(psprintf("_%s", get_func_name(function))));
  Oid found = InvalidOid;
  for (int i = 0; i < candidates->n_members; ++i) {
    const auto* candidate =
        reinterpret_cast<Form_pg_proc>(GETSTRUCT(&candidates->members[i]->tuple));
    if (candidate->pronamespace == schema && candidate->pronargs == arguments + 1 &&
        candidate->provariadic == ANYOID) {
      found = candidate->oid;
    }
  }
  ReleaseSysCacheList(candidates);
  return found;
}

bool MayExecute(Oid function) {
#if PG_VERSION_NUM >= 160000
  return object_aclcheck(ProcedureRelationId, function, GetUserId(), ACL_EXECUTE) == ACLCHECK_OK;
#else
  return pg_proc_aclcheck(function, GetUserId(), ACL_EXECUTE) == ACLCHECK_OK;
#endif
}

// Null unless the column can be had without building the row.
Node* ColumnOf(PlannerInfo* root, Node* row, TupleDesc type, int index) {
  if (IsA(row, RowExpr)) {
    const List* values = castNode(RowExpr, row)->args;
    return index < list_length(values) ? static_cast<Node*>(list_nth(values, index)) : nullptr;
  }
  // PostgreSQL knows when this may become a plain column, and which outer-join marks that needs.
  const FormData_pg_attribute* attribute = TupleDescAttr(type, index);
  FieldSelect* select = makeNode(FieldSelect);
  select->arg = reinterpret_cast<Expr*>(row);
  select->fieldnum = static_cast<AttrNumber>(index + 1);
  select->resulttype = attribute->atttypid;
  select->resulttypmod = attribute->atttypmod;
  select->resultcollid = attribute->attcollation;
  Node* column = eval_const_expressions(root, reinterpret_cast<Node*>(select));
  return IsA(column, Var) ? column : nullptr;
}

FuncExpr* SpreadRow(PlannerInfo* root, const FuncExpr* call) {
  auto* row = static_cast<Node*>(lsecond(call->args));
  // A grouping set makes the row NULL, and not its columns.
  if (root != nullptr && root->parse != nullptr && root->parse->groupingSets != NIL) return nullptr;
  if (!IsA(row, RowExpr) && !IsA(row, Var)) return nullptr;
  TupleDesc type = get_expr_result_tupdesc(row, true);
  if (type == nullptr) return nullptr;

  List* arguments = list_copy(call->args);
  auto* names = static_cast<Datum*>(palloc(type->natts * sizeof(Datum)));
  int count = 0;
  for (int i = 0; i < type->natts; ++i) {
    if (TupleDescAttr(type, i)->attisdropped) continue;
    Node* column = ColumnOf(root, row, type, i);
    if (column == nullptr || list_length(arguments) == FUNC_MAX_ARGS) return nullptr;
    arguments = lappend(arguments, column);
    names[count++] = CStringGetTextDatum(NameStr(TupleDescAttr(type, i)->attname));
  }
  const Oid function = ColumnsForm(call->funcid, list_length(call->args));
  if (count == 0 || !OidIsValid(function)) return nullptr;
  // The executor checks the rights only of the function that it is left with.
  if (!MayExecute(call->funcid) || !MayExecute(function)) return nullptr;
  ArrayType* array = construct_array(names, count, TEXTOID, -1, false, TYPALIGN_INT);
  lsecond(arguments) =
      makeConst(TEXTARRAYOID, -1, DEFAULT_COLLATION_OID, -1, PointerGetDatum(array), false, false);
  FuncExpr* spread = makeFuncExpr(function, call->funcresulttype, arguments, call->funccollid,
                                  call->inputcollid, COERCE_EXPLICIT_CALL);
  spread->funcretset = call->funcretset;
  return spread;
}

Datum Support(FunctionCallInfo fcinfo) {
  auto* request = reinterpret_cast<SupportRequestSimplify*>(PG_GETARG_POINTER(0));
  if (!IsA(request, SupportRequestSimplify)) PG_RETURN_POINTER(nullptr);
  PG_RETURN_POINTER(CallServer([&] { return SpreadRow(request->root, request->fcall); }));
}

}  // namespace

GRANULAR_ENTRY(asking_support, Support)

}  // namespace granular
