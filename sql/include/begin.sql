\set ECHO none
-- Gives a test a schema of its own, compact output, and the tools below. end.sql clears up.
\pset format unaligned
\pset fieldsep ' | '
\pset footer off
\pset null NULL
SET datestyle = ISO;
SET intervalstyle = postgres;
SET timezone = UTC;
CREATE SCHEMA scratch;
SET search_path = scratch;

-- A query's value, or its error with the SQLSTATE and the hint. $1 in the query is `argument`.
CREATE FUNCTION outcome(query text, argument text = NULL) RETURNS text LANGUAGE plpgsql AS $$
DECLARE
  result text;
  hint text;
BEGIN
  EXECUTE query INTO result USING argument;
  RETURN result;
EXCEPTION WHEN OTHERS THEN
  GET STACKED DIAGNOSTICS hint = PG_EXCEPTION_HINT;
  RETURN format('%s %s%s', SQLSTATE, SQLERRM, E'\n    ' || nullif(hint, ''));
END $$;

CREATE FUNCTION near(found float8, wanted float8, tolerance float8) RETURNS boolean
  RETURN abs(found - wanted) <= tolerance;

CREATE FUNCTION finite(x float8) RETURNS boolean RETURN abs(x) < 'infinity';

-- The parts of a summary that do not depend on what was learned.
CREATE FUNCTION columns_of(model granular.model, OUT inputs jsonb, OUT ignored jsonb)
  LANGUAGE sql AS $$ SELECT s -> 'inputs', s -> 'ignored' FROM granular.summary(model) s $$;

CREATE FUNCTION counts_of(model granular.model, OUT seen int, OUT skipped int, OUT used int)
  LANGUAGE sql AS $$
  SELECT (s ->> 'rows_seen')::int, (s ->> 'rows_skipped')::int, (s ->> 'rows_used')::int
  FROM granular.summary(model) s $$;

CREATE FUNCTION rule_count(model granular.model) RETURNS int
  RETURN (granular.summary(model) -> 'rules')::int;
\set ECHO all
