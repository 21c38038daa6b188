CREATE FUNCTION granular._asking_support(internal) RETURNS internal
  AS 'MODULE_PATHNAME', 'granular_asking_support' LANGUAGE c STRICT;

CREATE TYPE granular.estimate_interval AS (estimate float8, lower float8, upper float8);
COMMENT ON TYPE granular.estimate_interval IS 'an estimate and the range around it';

-- Each function f has a twin _f that takes the row's columns one by one; the planner switches to it.
-- The cost is what makes a bare select list worth a parallel plan.
DO $$
DECLARE
  name text;
  arguments text;
  result text;
  about text;
BEGIN
  FOR name, arguments, result, about IN VALUES
    ('predict', '', 'float8', 'a regressor''s estimate for a row'),
    ('predict_interval', '', 'granular.estimate_interval',
     'a type-2 regressor''s estimate and range for a row, at the coverage that it was fitted for'),
    ('predict_interval', ', coverage float8', 'granular.estimate_interval',
     'a type-2 regressor''s estimate for a row, and a range that holds this share of new rows'),
    ('classify', '', 'text', 'a classifier''s likeliest label for a row'),
    ('probability', ', label text', 'float8', 'the probability that a row has this label'),
    ('probabilities', '', 'TABLE (label text, probability float8, lower float8, upper float8)',
     'every label with its probability for a row, the likeliest first'),
    ('plausible_labels', '', 'text[]',
     'the labels that a type-2 classifier cannot rule out for a row, the likeliest first'),
    ('plausible_labels', ', coverage float8', 'text[]',
     'labels that include the true one for this share of new rows, the likeliest first'),
    ('assign', '', 'bigint', 'the id of the cluster in which a row has the largest membership'),
    ('memberships', '', 'TABLE (cluster_id bigint, membership float8, lower float8, upper float8)',
     'every cluster with a row''s membership in it, the largest first'),
    ('anomaly', '', 'float8',
     'how unlike the training rows a row is: about 1 or less is ordinary, above 3 is rare')
  LOOP
    EXECUTE format($sql$
      CREATE FUNCTION granular.%1$s(model granular.model, "row" record%2$s) RETURNS %3$s
        AS 'MODULE_PATHNAME', 'granular_%6$s' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE %4$s
        SUPPORT granular._asking_support;
      CREATE FUNCTION granular._%1$s(granular.model, names text[]%2$s, VARIADIC "any") RETURNS %3$s
        AS 'MODULE_PATHNAME', 'granular_%6$s_columns' LANGUAGE c IMMUTABLE PARALLEL SAFE %4$s;
      COMMENT ON FUNCTION granular.%1$s(granular.model, record%2$s) IS %5$L;
    $sql$, name, arguments, result,
    CASE WHEN result LIKE 'TABLE%' THEN 'COST 100 ROWS 5' ELSE 'COST 100' END, about,
    CASE WHEN arguments LIKE '%coverage%' THEN name || '_at' ELSE name END);
  END LOOP;
END
$$;

