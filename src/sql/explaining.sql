-- As in asking.sql, the planner switches each function f to its twin _f.
DO $$
DECLARE
  name text;
  entry text;
  arguments text;
  result text;
  cost integer;
  about text;
BEGIN
  FOR name, entry, arguments, result, cost, about IN VALUES
    ('explain', 'explain', '', 'rule_id integer, rule text, share float8, output float8', 200,
     'the rules that give a row its answer, the largest share first'),
    ('contributions', 'contributions', '', 'input text, value text, effect float8', 1000,
     'what each input adds to a row''s estimate, or to the log-odds of its label or cluster'),
    ('contributions', 'contributions_to', ', label text', 'input text, value text, effect float8',
     1000, 'what each input adds to the log-odds that a row has this label or cluster')
  LOOP
    EXECUTE format($sql$
      CREATE FUNCTION granular.%1$I(model granular.model, "row" record%3$s) RETURNS TABLE (%4$s)
        AS 'MODULE_PATHNAME', 'granular_%2$s' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE
        COST %5$s ROWS 10 SUPPORT granular._asking_support;
      CREATE FUNCTION granular._%1$s(granular.model, names text[]%3$s, VARIADIC "any")
        RETURNS TABLE (%4$s)
        AS 'MODULE_PATHNAME', 'granular_%2$s_columns' LANGUAGE c IMMUTABLE PARALLEL SAFE
        COST %5$s ROWS 10;
      COMMENT ON FUNCTION granular.%1$I(granular.model, record%3$s) IS %6$L;
      COMMENT ON FUNCTION granular._%1$s(granular.model, text[]%3$s, "any")
        IS 'what the planner turns granular.%1$s into';
    $sql$, name, entry, arguments, result, cost, about);
  END LOOP;
END
$$;
