-- Numbers, dates, times and arrays as inputs and as targets.
\getenv srcdir PG_ABS_SRCDIR
\i :srcdir/sql/include/begin.sql

CREATE DOMAIN positive AS numeric CHECK (VALUE > 0);
CREATE DOMAIN small_positive AS positive CHECK (VALUE < 1000);
CREATE DOMAIN day AS date;
CREATE TABLE forms (type text, expression text);
INSERT INTO forms VALUES
  ('smallint', 'i'), ('integer', 'i'), ('bigint', 'i + 1e15'), ('real', 'i / 4.0'),
  ('float8', 'i * 1e-200'), ('numeric', 'i / 7.0 - 3'), ('numeric', 'i * 1e100'), ('money', 'i'),
  ('small_positive', 'i'), ('date', $$date '1999-12-01' + i$$), ('day', $$date '0044-03-01 BC' + i$$),
  ('time', $$time '08:00' + i * interval '1 min'$$),
  ('timetz', $$timetz '08:00+02' + i * interval '1 min'$$),
  ('timestamp', $$timestamp '1969-12-31' + i * interval '1 hour'$$),
  ('timestamptz', $$timestamptz '2024-02-28' + i * interval '1 ms'$$),
  ('interval', $$i * interval '1 month 1 day 1 hour'$$);

-- Each type carries a line to a value that training has not seen.
SELECT type, outcome(format($$
  WITH t AS (SELECT (%s)::%s AS x, 2 * i AS y FROM generate_series(1, 60) i)
  SELECT round(granular.predict((SELECT granular.fit_regressor(t, 'y') FROM t WHERE y <> 50), t))
  FROM t WHERE y = 50 $$, expression, type)) AS fifty
FROM forms;

-- Rules speak in the column's own units.
CREATE TABLE visits AS
SELECT date '2024-01-01' + i AS day, timestamp '2024-01-01' + i * interval '7 hours' AS local,
       timestamptz '2024-01-01' + i * interval '7 hours' AS at,
       time '06:00' + i * interval '3 min' AS clock, i * interval '5 hours' AS stay,
       abs(i - 100) AS y
FROM generate_series(1, 200) i;
SELECT input, bool_and(rule ~ pattern) AS in_its_units
FROM (VALUES ('day', '2024-\d\d-\d\d to 2024-\d\d-\d\d'), ('local', '2024-\d\d-\d\d'),
             ('at', '2024-\d\d-\d\d.* UTC'), ('clock', '\d\d:\d\d to \d\d:\d\d'),
             ('stay', '\d+ days')) v (input, pattern),
     granular.rules((SELECT granular.fit_regressor(t, 'y', jsonb_build_object('rules', 2, 'inputs', ARRAY[input]))
                     FROM visits t))
GROUP BY input ORDER BY input;

-- A date or an interval as the target is predicted in seconds.
SELECT to_timestamp(round(granular.predict(granular.fit_regressor(t, 'day'), ROW(31)))) AS day
FROM (SELECT i, date '2024-01-01' + i AS day FROM generate_series(1, 60) i) t;
SELECT round(granular.predict(granular.fit_regressor(t, 'stay'), ROW(30))) AS seconds
FROM (SELECT i, i * interval '1 min' AS stay FROM generate_series(1, 60) i) t;

-- The session's settings do not change the model.
SELECT granular.fit_regressor(t, 'y', '{"rules": 1}') AS plain FROM visits t \gset
BEGIN;
SET LOCAL timezone = 'Asia/Kolkata';
SET LOCAL datestyle = 'German';
SET LOCAL intervalstyle = 'sql_standard';
SET LOCAL extra_float_digits = -10;
SELECT granular.fit_regressor(t, 'y', '{"rules": 1}')::text = :'plain' AS same FROM visits t;
ROLLBACK;

-- Arrays give one input for each element, whatever their bounds, dimensions and number type.
CREATE TABLE arrays AS
SELECT ARRAY[i % 5, i % 7] AS v, ARRAY[[i % 3], [i % 4]]::positive[] AS grid, i % 5 + 10 * (i % 7) AS y
FROM generate_series(1, 200) i WHERE i % 3 > 0 AND i % 4 > 0;
SELECT c.* FROM columns_of((SELECT granular.fit_regressor(t, 'y') FROM arrays t)) c;
SELECT granular.fit_regressor(t, 'y', '{"inputs": ["v"]}') AS model FROM arrays t \gset
SELECT v, outcome(format('SELECT round(granular.predict($1::granular.model, ROW(%s)))', v), :'model')
FROM unnest(ARRAY['ARRAY[2, 3]', 'ARRAY[2.0, 3.0]::real[]', $$'[0:1]={2,3}'::numeric[]$$, $$'{2,3}'$$,
                  'NULL::int[]', $$'{}'::int[]$$, 'ARRAY[1, 2, 3]', '2']) v;
SELECT near(granular.predict(:'model', ROW(ARRAY[NULL, 5])), 52, 1) AS one_element_missing;
SELECT outcome($$ SELECT granular.fit_regressor(t, 'y')
                  FROM (VALUES (ARRAY[1, 2], 1), (ARRAY[1, 2, 3], 2)) t (v, y) $$);

\i :srcdir/sql/include/end.sql
