-- How a row meets a model's inputs.
\getenv srcdir PG_ABS_SRCDIR
\i :srcdir/sql/include/begin.sql

-- y = 1 + 2 x + 3 z, and 10 more for oil.
SELECT $${"format": 1, "task": "regressor", "target": {"name": "y"},
  "inputs": [{"name": "x"}, {"name": "z"}, {"name": "fuel", "kind": "category", "levels": ["gas", "oil"]}],
  "features": [{"input": 0}, {"input": 1}, {"input": 2, "kind": "levels", "levels": ["oil"]}],
  "rules": [{"lines": [{"intercept": 1, "slopes": [2, 3, 10]}]}]}$$ AS model \gset

SELECT columns, outcome(format('SELECT granular.predict($1::granular.model, r) FROM (SELECT %s) r', columns), :'model')
FROM unnest(ARRAY[
  $$5.0 AS x, 3 AS z, 'oil' AS fuel$$,
  $$'oil' AS fuel, 3::real AS z, point(1, 1) AS other, 5::bigint AS x$$,
  $$' 5 '::text AS x, '3e0' AS z, 'oil' AS fuel$$,
  $$NULL AS x, 3 AS z, NULL AS fuel$$,
  $$NULL AS x, NULL AS z, NULL AS fuel, 1 AS other$$,
  $$5 AS x, 'oil' AS fuel$$,
  $$5 AS "X", 3 AS z, 'oil' AS fuel$$,
  $$5 AS x, 6 AS x, 3 AS z, 'oil' AS fuel$$,
  $$'five' AS x, 3 AS z, 'oil' AS fuel$$,
  $$current_date AS x, 3 AS z, 'oil' AS fuel$$,
  $$true AS x, 3 AS z, 'oil' AS fuel$$]) columns;

SELECT arguments, outcome(format('SELECT granular.predict($1::granular.model, ROW(%s))', arguments), :'model')
FROM unnest(ARRAY[$$5, 3, 'oil'$$, $$'5', NULL, 'gas'$$, '5, 3', $$5, 3, 'oil', 1$$, '']) arguments;

SELECT granular.predict(NULL, ROW(5, 3, 'oil')) AS no_model, granular.predict(:'model', NULL) AS no_row;

-- Parameters with no declared type, before and after the plan becomes generic.
PREPARE ask AS SELECT granular.predict(:'model', r) FROM (SELECT $1 AS x, $2 AS z, $3 AS fuel) r;
EXECUTE ask('5', '3', 'oil');
SET plan_cache_mode = force_generic_plan;
EXECUTE ask('6', NULL, 'gas');
RESET plan_cache_mode;

-- Moments of any type mix, and their text is read as UTC.
SELECT $${"format": 1, "task": "regressor", "target": {"name": "days"},
  "inputs": [{"name": "at", "unit": "date"}], "features": [{"input": 0, "scale": 86400}],
  "rules": [{"lines": [{"slopes": [1]}]}]}$$ AS calendar \gset
SET timezone = 'Asia/Kolkata';
SELECT at, outcome(format('SELECT granular.predict($1::granular.model, ROW(%s))', at), :'calendar')
FROM unnest(ARRAY[$$date '1970-01-03'$$, $$timestamp '1970-01-03 12:00'$$,
  $$timestamptz '1970-01-03 12:00+06'$$, $$'1970-01-03'$$, $$date 'infinity'$$, '2']) at;

-- The odds of true are e^x.
SELECT $${"format": 1, "task": "classifier", "inputs": [{"name": "x"}],
  "target": {"name": "y", "kind": "category", "labels": ["false", "true"]},
  "rules": [{"lines": [{"slopes": [1]}]}]}$$ AS classifier \gset
SELECT granular.classify(:'classifier', r), round(granular.probability(:'classifier', r, 'true')::numeric, 6)
FROM (VALUES (ln(3::float8)), (-1e300), (1e300), (NULL)) r (x);
SELECT label, round(probability::numeric, 6), lower, upper FROM granular.probabilities(:'classifier', ROW(ln(3.0)));
SELECT count(*) AS for_a_null_row FROM granular.probabilities(:'classifier', ROW(NULL));
SELECT granular.probability(:'classifier', ROW(1), NULL) AS no_label;
SELECT outcome(format('SELECT granular.%s', call), model) FROM (VALUES
  ($$probability($1::granular.model, ROW(1), 'True')$$, :'classifier'),
  ($$predict($1::granular.model, ROW(1))$$, :'classifier'),
  ($$classify($1::granular.model, ROW(5, 3, 'oil'))$$, :'model')) v (call, model);

\i :srcdir/sql/include/end.sql
