-- Tables that are empty, tiny, degenerate or extreme.
\getenv srcdir PG_ABS_SRCDIR
\i :srcdir/sql/include/begin.sql

CREATE TABLE t AS
SELECT i / 10.0 AS x, (i * 7 % 11)::float8 AS z, 3 + i / 5.0 + sin(i) AS y FROM generate_series(1, 200) i;

SELECT granular.fit_regressor(t, 'y') AS regressor, granular.fit_classifier(t, 'y') AS classifier FROM t WHERE false;
SELECT granular.fit_regressor(r, 'y') AS no_usable_row FROM (SELECT x, NULL::int AS y FROM t) r;
SELECT granular.summary(NULL), (SELECT count(*) FROM granular.rules(NULL));

SELECT target, outcome($$ SELECT granular.fit_regressor(r, $1) FROM (SELECT 1 AS size, 2 AS price, 'a'::text AS town) r $$, target)
FROM unnest(ARRAY['prize', 'Price', '', NULL, 'town']) target;

-- One row, one label, no input at all.
SELECT granular.predict(granular.fit_regressor(r, 'y'), ROW(9)) AS one_row FROM (SELECT 1 AS x, 0.1 AS y) r;
SELECT granular.classify(model, ROW(3)), granular.probability(model, ROW(3), 'only')
FROM (SELECT granular.fit_classifier(r, 'y') AS model FROM (SELECT x, 'only' AS y FROM t) r) m;
WITH r AS (SELECT 1 AS constant, NULL::int AS never, i AS y FROM generate_series(1, 99) i)
SELECT DISTINCT round(granular.predict(model, r)::numeric, 6) AS the_mean, rule_count(model)
FROM r, (SELECT granular.fit_regressor(r, 'y') AS model FROM r) m;

-- Tiny groups beside a large one.
SELECT rows, rows > 2 OR rule_count(model) = 1 AS tiny_has_one_rule, finite(granular.predict(model, ROW(1, 1)))
FROM (SELECT count(*) AS rows, granular.fit_regressor(t, 'y') AS model FROM t GROUP BY x > 0.1, x > 0.3) m
ORDER BY rows;

-- More columns than rows.
WITH r AS (
  SELECT ARRAY(SELECT i * sin(j) + sin(i * j * j) FROM generate_series(1, 300) j) AS v, i AS y
  FROM generate_series(1, 12) i
)
SELECT near(granular.predict((SELECT granular.fit_regressor(r, 'y') FROM r WHERE y <> 4), r), 4, 1) AS learned
FROM r WHERE y = 4;

-- Duplicated rows, and duplicated columns.
SELECT near(granular.predict(granular.fit_regressor(t, 'y'), ROW(10, 5)), 23, 0.5) AS rows
FROM t, generate_series(1, 50);
SELECT near(granular.predict(granular.fit_regressor(r, 'y'), ROW(10, 10)), 23, 0.5) AS columns
FROM (SELECT x, x AS again, y FROM t) r;

-- Extreme sizes and offsets, in the input and the target at once.
SELECT shift, factor, near((granular.predict(model, ROW(shift + 10 * factor)) - shift) / factor, 23, 0.5)
FROM (VALUES (0::float8, 1e300::float8), (0, -1e-300), (1e14, 1), (-1.7e308, 1e305)) v (shift, factor),
LATERAL (SELECT granular.fit_regressor(r, 'y') AS model
         FROM (SELECT shift + x * factor AS x, shift + y * factor AS y FROM t) r) m;

-- Far from every rule.
SELECT granular.fit_regressor(t, 'y', '{"rules": 4}') AS model FROM t \gset
SELECT granular.predict(:'model', r) BETWEEN -100 AND 150 AS sensible,
       granular.anomaly(:'model', r) > 100 AND finite(granular.anomaly(:'model', r)) AS odd
FROM (VALUES (1e6, 3), (-1e150, 3), (1.7e308, -1.7e308)) r (x, z);

-- Odd names.
CREATE TABLE odd AS
SELECT i % 10 AS "Area, m²", i % 7 AS "it's ""then""", i % 3 AS "<b>", i % 4 AS "{0} %s\",
       i % 10 + i % 7 + i % 3 + i % 4 AS "Price €"
FROM generate_series(1, 200) i;
SELECT granular.fit_regressor(odd, 'Price €') AS model FROM odd \gset
SELECT inputs, granular.summary(:'model') -> 'target' AS target FROM columns_of(:'model');
SELECT attname, strpos(rule, attname) > 0 AS in_the_rule
FROM granular.rules(:'model'), pg_attribute WHERE attrelid = 'odd'::regclass AND attnum > 0 ORDER BY attnum;
SELECT bool_and(near(granular.predict(:'model', odd), "Price €", 0.001)) AS answers FROM odd;

\i :srcdir/sql/include/end.sql
