-- What summary says of a fit's quality: cross-validation, importance, and copies of the target.
\getenv srcdir PG_ABS_SRCDIR
\i :srcdir/sql/include/begin.sql

CREATE TABLE t AS
SELECT i AS id, x, z, 10 * abs(x) + z + sin(i * i) AS y, abs(x) + sin(i * i) / 2 > 1 AS far, sin(3 * i * i) AS noise
FROM generate_series(1, 400) i, LATERAL (SELECT 2 * sin(i) AS x, cos(i * 1.7) AS z) s;

CREATE FUNCTION keys(figures jsonb) RETURNS text
  RETURN (SELECT string_agg(key, ' ' ORDER BY key) FROM jsonb_object_keys(figures) key);
CREATE FUNCTION folds_of(model granular.model) RETURNS jsonb RETURN granular.summary(model) -> 'cross_validation';

CREATE TABLE m AS SELECT
  granular.fit_regressor(t, 'y', '{"ignore": ["far"], "max_rules": 4}') AS plain,
  granular.fit_regressor(t, 'y', '{"ignore": ["far"], "max_rules": 4, "folds": 4}') AS regressor,
  granular.fit_regressor(t, 'y', '{"ignore": ["far"], "max_rules": 2, "folds": 2, "coverage": 0.8}') AS ranges,
  granular.fit_classifier(t, 'far', '{"ignore": ["y"], "max_rules": 4, "folds": 3}') AS classifier,
  granular.fit_regressor(t, 'noise', '{"folds": 2, "published": true}') AS overfitted
FROM t;

SELECT keys(folds_of(model)) FROM m, unnest(ARRAY[regressor, ranges, classifier]) model;
-- The noise has a standard deviation of 0.71, and y one of 6.2 that no line explains.
SELECT f -> 'folds' AS folds, f -> 'rows' AS rows, near((f -> 'rmse')::float8, 0.85, 0.2) AS rmse,
       near((f -> 'linear_rmse')::float8, 6.2, 0.3) AS linear, near((f -> 'r2')::float8, 0.98, 0.01) AS r2,
       near((folds_of(ranges) -> 'coverage')::float8, 0.8, 0.15) AS coverage,
       folds_of(classifier) -> 'accuracy' > '0.75' AS accuracy,
       folds_of(overfitted) -> 'r2' < '0' AS rows_are_held_out,
       plain::jsonb - 'training' = regressor::jsonb - 'training' AS same_model, folds_of(plain) AS unasked,
       folds_of(jsonb_set(regressor::jsonb, '{rules,0,log_weight}', '7')::granular.model) AS edited
FROM m, folds_of(regressor) f;

-- Tiny groups, and labels that a fold has never seen.
SELECT count(*) AS rows, folds_of(granular.fit_regressor(t, 'y', '{"folds": 5, "coverage": 0.9}')) -> 'folds' AS folds,
       granular.summary(granular.fit_regressor(t, 'y', '{"folds": 5}')) -> 'notes' AS notes
FROM t WHERE id <= 9 GROUP BY width_bucket(id, ARRAY[2, 4]) ORDER BY 1;
SELECT options, folds_of(granular.fit_classifier(t, 'id', options || '{"folds": 3}')) -> 'accuracy' AS accuracy
FROM t, unnest(ARRAY['{}', '{"coverage": 0.9}', '{"published": true}',
                     '{"published": true, "method": "it2_variation"}',
                     '{"published": true, "method": "it2_two_sample_subtractive"}']::jsonb[]) options
WHERE id <= 6 GROUP BY 1 ORDER BY 1;
SELECT call, outcome(format('SELECT granular.%s FROM t', call)) FROM unnest(ARRAY[
  'fit_regressor(t, ''y'', ''{"folds": 1}'')', 'fit_clusters(t, ''{"folds": 5}'')']) call;

SELECT array_agg(key ORDER BY value DESC) AS by_importance, near(sum(value::float8), 1, 1e-9) AS sum_to_one
FROM m, jsonb_each(granular.summary(plain) -> 'importance');

-- Each candidate is an input beside z, and each target is tried with it.
SELECT target, candidate, outcome(format($$
  SELECT granular.summary(granular.fit_%s(r, 'y', '{"rules": 1}')) -> 'notes' ->> 0 LIKE 'input "c" all but copies%%'
  FROM (SELECT z, %s AS c, %s AS y FROM t) r$$, task, candidate, target)) AS pointed_out
FROM (VALUES
  ('regressor', 'y', '5 - 1.2 * y + noise / 5'), ('regressor', 'y', 'exp(y / 3)'),
  ('regressor', 'y', 'CASE WHEN id % 10 = 0 THEN y END'), ('regressor', 'y', '''band '' || round(y)'),
  ('regressor', 'y', 'y + 3 * noise'), ('regressor', 'y', 'x'), ('regressor', 'y', '''n'' || id % 150'),
  ('classifier', 'far', 'CASE WHEN far <> (id % 200 = 0) THEN ''a'' ELSE ''b'' END'),
  ('classifier', 'far', 'CASE WHEN far THEN noise END'), ('classifier', 'far', 'far::int + noise / 3'),
  ('classifier', 'far', 'far <> (id % 10 = 0)'), ('classifier', 'far', '''n'' || id % 150'),
  ('classifier', 'id % 40 = 0', '(id % 40 = 0)::int'), ('classifier', 'id % 40 = 0', 'far')
) v (task, target, candidate);

\i :srcdir/sql/include/end.sql
