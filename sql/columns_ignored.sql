-- Columns that are left out, and text that should have been numbers.
\getenv srcdir PG_ABS_SRCDIR
\i :srcdir/sql/include/begin.sql

CREATE TABLE t AS
SELECT i AS id, i % 7 AS "Shop_ID", i % 5 AS paid, md5((i % 4)::text)::uuid AS token,
       'order ' || i AS note, jsonb_build_array(i % 2) AS extra, point(i, i) AS place,
       ARRAY['a', 'b'] AS tags, 1 AS constant, NULL::float8 AS never, i % 5 + i % 7 AS y
FROM generate_series(1, 100) i;

SELECT granular.fit_regressor(t, 'y') AS model FROM t \gset
SELECT inputs FROM columns_of(:'model');
SELECT key, value FROM jsonb_each_text(granular.summary(:'model') -> 'ignored') ORDER BY key;

-- A column that was left out need not be there when asking.
SELECT granular.predict(:'model', r) IS NOT NULL AS answers FROM (SELECT 1 AS paid) r;

-- Naming a column uses it, or says why it cannot.
SELECT name, outcome($$
  SELECT granular.summary(granular.fit_regressor(t, 'y', jsonb_build_object('inputs', ARRAY[$1], 'rules', 1))) -> 'inputs'
  FROM t $$, name)
FROM unnest('{id,Shop_ID,token,note,extra,tags}'::text[]) name;
SELECT inputs FROM columns_of((
  SELECT granular.fit_regressor(t, 'y', '{"categorical": ["extra"], "ignore": ["paid"]}') FROM t));

SELECT form, n AS distinct_values, outcome(format($$
  SELECT granular.summary(granular.fit_regressor(t, 'y', '%s')) -> 'inputs'
  FROM (SELECT format(%L, i %% %s) AS amount, i AS y FROM generate_series(1, 200) i) t $$,
  options, form, n))
FROM (VALUES ('%s.5', 33, '{}'), ('-%s,5', 33, '{}'), ('%s.5', 32, '{"rules": 1}'),
             ('%s kg', 33, '{"rules": 1}'), ('%s', 33, '{"rules": 1, "categorical": ["amount"]}')
     ) v (form, n, options);

-- Text that is unique stays so when a join copies the rows. Among few values, equal rows are evidence.
SELECT copies, (columns_of(granular.fit_regressor(r, 'y'))).*
FROM (SELECT 'order ' || i AS code, i * 37 % 101 AS x, i % 10 AS y FROM generate_series(1, 100) i) r,
     unnest('{1,2,30}'::int[]) copies, generate_series(1, copies)
GROUP BY copies ORDER BY copies;
SELECT (columns_of(granular.fit_regressor(r, 'y'))).*
FROM (SELECT 'town ' || i % 12 AS town, i % 2 = 0 AS coastal, i % 12 AS y FROM generate_series(1, 600) i) r;

-- A name that a join has doubled matters only if it is used.
CREATE TABLE shops AS SELECT i AS id, i % 2 AS paid FROM generate_series(0, 6) i;
SELECT options, outcome($$
  SELECT granular.summary(granular.fit_regressor(j, 'y', $1::jsonb)) -> 'inputs'
  FROM (SELECT t.id, t.paid, y, s.*, y % 2 AS odd FROM t JOIN shops s ON s.id = "Shop_ID") j $$, options)
FROM unnest(ARRAY['{}', '{"ignore": ["paid"]}']) options;

\i :srcdir/sql/include/end.sql
