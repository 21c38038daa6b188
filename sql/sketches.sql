-- Sketches give the model of all their rows, however they are split, stored and merged.
\getenv srcdir PG_ABS_SRCDIR
\i :srcdir/sql/include/begin.sql

CREATE TYPE size AS ENUM ('small', 'large');
CREATE TABLE t AS
SELECT i AS id, nullif(i * 7919 % 101, 3) AS x, (ARRAY['Ely', 'Århus', ''])[1 + i % 11 % 3] AS town,
       ARRAY[i % 3, i % 7] AS rooms, date '2020-01-01' + i % 90 AS day,
       (CASE WHEN i * 7919 % 101 < 40 THEN 'small' ELSE 'large' END)::size AS size,
       nullif(abs(i * 7919 % 101 - 50) + i % 3, 20) AS y
FROM generate_series(1, 2000) i;

CREATE TABLE cases AS
SELECT '{"task": "regressor", "target": "y", "sample": 200}'::jsonb AS options,
       granular.fit_regressor(t, 'y', '{"sample": 200}')::text AS model FROM t
UNION ALL
SELECT '{"task": "regressor", "target": "y", "max_rules": 2, "weight": "id", "coverage": 0.8}',
       granular.fit_regressor(t, 'y', '{"max_rules": 2, "weight": "id", "coverage": 0.8}')::text FROM t
UNION ALL
SELECT '{"task": "classifier", "target": "size", "sample": 100, "seed": 7}',
       granular.fit_classifier(t, 'size', '{"seed": 7, "sample": 100}')::text FROM t
UNION ALL
SELECT '{"task": "clusters", "sample": 100}', granular.fit_clusters(t, '{"sample": 100}')::text FROM t;

CREATE TABLE parts AS
SELECT options, id % 7 AS part, granular.sketch_rows(t, options) AS sketch FROM t, cases GROUP BY 1, 2;

SELECT options,
  model = (SELECT granular.fit(granular.sketch_rows(t, c.options))::text FROM t) AS whole,
  model = (SELECT granular.fit(granular.merge(sketch ORDER BY part DESC))::text
           FROM parts p WHERE p.options = c.options) AS merged,
  model = (SELECT granular.fit(granular.merge(half::text::granular.sketch))::text
           FROM (SELECT granular.merge(sketch) AS half FROM parts p WHERE p.options = c.options
                 GROUP BY part % 2) halves) AS nested_and_through_text
FROM cases c;

-- A window goes on merging after each of its results is read.
SELECT part, counts.*
FROM (SELECT part, granular.merge(sketch) OVER (ORDER BY part) AS so_far,
             granular.merge(sketch) OVER (ORDER BY part ROWS 1 PRECEDING) AS last_two
      FROM parts WHERE options ->> 'task' = 'clusters') w,
     LATERAL (SELECT (counts_of(granular.fit(so_far))).seen AS so_far,
                     (counts_of(granular.fit(last_two))).seen AS last_two) counts;

-- No rows, NULL sketches, NULL rows and rows with no target.
SELECT granular.sketch_rows(t, '{"task": "clusters"}') FROM t WHERE false;
SELECT granular.merge(NULL::granular.sketch), granular.fit(NULL);
CREATE TABLE empties AS
SELECT granular.sketch_rows(NULL::t, '{"task": "regressor", "target": "y", "sample": 200}') AS sketch
FROM generate_series(1, 5)
UNION ALL
SELECT granular.sketch_rows(t, '{"task": "regressor", "target": "y", "sample": 200}') FROM t WHERE y IS NULL
UNION ALL SELECT NULL;
SELECT granular.fit(sketch) FROM empties;
SELECT count(*) AS rows, count(*) - count(y) AS without_target FROM t;
SELECT (counts_of(granular.fit(granular.merge(sketch)))).*
FROM (TABLE empties UNION ALL SELECT sketch FROM parts WHERE options @> '{"sample": 200}') s;

SELECT options, outcome('SELECT granular.sketch_rows(t, $1::jsonb) FROM t', options)
FROM unnest(ARRAY[NULL, '[]', '{"target": "y"}', '{"task": "evolving"}', '{"task": "regresor"}',
  '{"task": "regressor"}', '{"task": "classifier", "target": 1}', '{"task": "clusters", "target": "y"}',
  '{"task": "regressor", "target": "z"}', '{"task": "clusters", "sampel": 10}']) options;

-- Merges a sketch of x, town and y with one of other columns, or other options.
CREATE FUNCTION beside(columns text, changes jsonb = '{}') RETURNS text RETURN outcome(format($$
  SELECT columns_of(granular.fit(granular.merge(sketch ORDER BY place))) FROM (
    SELECT 1 AS place, granular.sketch_rows(s, '{"task": "regressor", "target": "y", "rules": 1}') AS sketch
    FROM (SELECT x, town, y FROM t) s
    UNION ALL
    SELECT 2, granular.sketch_rows(s, '{"task": "regressor", "target": "y", "rules": 1}'::jsonb || %L)
    FROM (SELECT %s FROM t) s) sketches $$, changes, columns));

SELECT changes, beside('x, town, y', changes)
FROM unnest(ARRAY['{"task": "classifier"}', '{"target": "x"}', '{"rules": 2}', '{"seed": 1}',
                  '{"rules": 1.0}']::jsonb[]) changes;
SELECT columns, beside(columns)
FROM unnest(ARRAY['x, y', 'x, town, day, y', 'town, x, y', 'day AS x, town, y', 'x, x AS town, y',
  'y::float8, x::numeric, size AS town', 'id, x, town, y']) columns;
SELECT outcome($$
  SELECT granular.merge(sketch) FROM (
    SELECT granular.sketch_rows(s, '{"task": "clusters"}') AS sketch
    FROM (VALUES (ARRAY[1, 2]), (ARRAY[1, 2, 3])) s (v) GROUP BY v) sketches $$);

-- Damaged text.
SELECT what, outcome('SELECT $1::granular.sketch', damaged)
FROM (SELECT decode(sketch::text, 'base64') AS bytes FROM parts LIMIT 1) s,
     LATERAL (VALUES ('empty', ''::bytea), ('cut', substr(bytes, 1, 300)), ('longer', bytes || 'x'),
                     ('changed', set_byte(bytes, 900, get_byte(bytes, 900) # 1)),
                     ('later', set_byte(bytes, 4, 2))) v (what, changed),
     replace(encode(changed, 'base64'), E'\n', '') damaged;
SELECT outcome('SELECT $1::granular.sketch', '{"task": "clusters"}');

\i :srcdir/sql/include/end.sql
