-- Options: what they do, and how wrong ones are refused.
\getenv srcdir PG_ABS_SRCDIR
\i :srcdir/sql/include/begin.sql

CREATE TABLE t AS
SELECT i / 10.0 AS x, (i * 7 % 11)::float8 AS z, 1 + i % 3 AS w, 5 + 4 * sin(i / 15.0) AS y
FROM generate_series(1, 200) i;
CREATE FUNCTION fit(options jsonb) RETURNS granular.model
  RETURN (SELECT granular.fit_regressor(t, 'y', options) FROM t);

SELECT rule_count(fit('{"rules": 1}')) AS one, rule_count(fit('{"rules": 5.0}')) AS five,
       rule_count(fit('{"max_rules": 3}')) BETWEEN 2 AND 3 AS up_to_three;
SELECT * FROM counts_of(fit('{"sample": 50, "rules": 1}'));
SELECT * FROM columns_of(fit('{"inputs": ["z", "x"], "rules": 1}'));
SELECT * FROM columns_of(fit('{"ignore": ["z"], "weight": "w", "rules": 1}'));
SELECT granular.summary(fit('{"seed": -7, "rules": 1, "method": "fggca"}')) -> 'options' AS options;
SELECT granular.fit_regressor(t, 'y')::text = fit('{}')::text AS empty_is_default,
       granular.fit_regressor(t, 'y')::text = fit(NULL)::text AS null_is_default
FROM t;

-- A weight counts as that many rows; a row with no weight is skipped.
SELECT round(granular.predict(model, ROW(1))::numeric, 3) AS weighted_mean, c.*
FROM (SELECT granular.fit_regressor(r, 'y', '{"weight": "w"}') AS model
      FROM (VALUES (1, 3, 0), (1, 1, 8), (1, 0, 99), (1, NULL, 99)) r (x, w, y)) m, counts_of(model) c;
SELECT near(granular.probability(granular.fit_classifier(r, 'y', '{"weight": "w"}'), ROW(1), 'true'), 0.9, 0.02)
         AS weighted_share
FROM (SELECT 1 AS x, i % 2 = 0 AS y, CASE WHEN i % 2 = 0 THEN 9 ELSE 1 END AS w
      FROM generate_series(1, 400) i) r;

-- On a log scale growth is one line, and answers are in the target's units.
SELECT rule_count(model), round(granular.predict(model, ROW(50))::numeric, 1) AS e_to_the_fifth
FROM (SELECT granular.fit_regressor(r, 'y', '{"target_scale": "log"}') AS model
      FROM (SELECT i AS x, exp(i / 10.0) AS y FROM generate_series(1, 100) i) r) m;
SELECT granular.predict(granular.fit_regressor(r, 'y', '{"target_scale": "log"}'), ROW(2)) BETWEEN 0 AND 1
         AS counts_may_be_zero
FROM (SELECT i AS x, i / 20 AS y FROM generate_series(1, 100) i) r;

SELECT options, outcome('SELECT rule_count(fit($1::jsonb))', options) FROM unnest(ARRAY[
  '{"max_rules": 2147483647}', '{"max_rules": 0}', '{"max_rules": -1}', '{"max_rules": 2.5}',
  '{"max_rules": "8"}', '{"max_rules": null}', '{"max_rule": 8}', '[]', 'null',
  '{"rules": 9, "max_rules": 8}', '{"sample": 9}', '{"seed": 1e30}', '{"published": "yes"}',
  '{"target_scale": "logs"}', '{"radius": 0.5}', '{"published": true, "rules": 2}',
  '{"published": true, "delta": 0}', '{"inputs": "x"}', '{"inputs": [1]}', '{"inputs": []}',
  '{"inputs": ["y"]}', '{"inputs": ["x", "x"]}', '{"inputs": ["x"], "ignore": ["x"]}',
  '{"inputs": ["X"]}', '{"ignore": ["q"]}', '{"categorical": ["q"]}', '{"categorical": ["y"]}',
  '{"weight": 1}', '{"weight": "q"}', '{"weight": "y"}']) options;
SELECT options, left(outcome('SELECT rule_count(fit($1::jsonb))', options), 5) AS sqlstate
FROM unnest(ARRAY['{"method": "forest"}', '{"colour": 1}', '{"radius": 1e400}']) options;

SELECT outcome('SELECT granular.' || call) FROM unnest(ARRAY[
  $$ fit_classifier(t, 'w', '{"target_scale": "log"}') FROM t $$,
  $$ fit_regressor(r, 'y', '{"target_scale": "log"}') FROM (SELECT 1 AS x, -2 AS y) r $$,
  $$ fit_regressor(r, 'y', '{"weight": "w"}') FROM (SELECT -1 AS w, 2 AS y) r $$,
  $$ fit_regressor(r, 'y', '{"weight": "w"}') FROM (SELECT 'one'::text AS w, 2 AS y) r $$,
  $$ fit_regressor(t, 'y', jsonb_build_object('seed', w)) FROM t $$,
  $$ fit_regressor(t, CASE WHEN w = 1 THEN 'y' ELSE 'z' END) FROM t $$]) call;

-- From one group to the next they may differ.
SELECT w, rule_count(granular.fit_regressor(t, 'y', jsonb_build_object('rules', w)))
FROM t GROUP BY w ORDER BY w;

\i :srcdir/sql/include/end.sql
