-- Categories as inputs, and labels as targets.
\getenv srcdir PG_ABS_SRCDIR
\i :srcdir/sql/include/begin.sql

CREATE TYPE fuel AS ENUM ('oil', 'gas');
CREATE DOMAIN word AS varchar(10);

SELECT type, outcome(format($$
  WITH t AS (SELECT (ARRAY[%L, %L])[1 + i %% 2]::%s AS x, 10 * (i %% 2) AS y FROM generate_series(1, 40) i),
       m AS (SELECT granular.fit_regressor(t, 'y') AS model FROM t)
  SELECT string_agg(DISTINCT format('%%L gives %%s', x::text, round(granular.predict(model, t)) + 0), ', ')
  FROM t, m $$, first, second, type))
FROM (VALUES ('boolean', 'no', 'yes'), ('text', '', ' '), ('varchar', 'gas', 'Gas'),
             ('char(6)', 'gas', 'oil'), ('name', 'gas', 'oil'), ('"char"', 'g', 'o'),
             ('fuel', 'gas', 'oil'), ('word', 'gas', 'öl')) v (type, first, second);

-- An unseen or missing category gets an answer between those of the known ones.
CREATE TABLE boilers AS
SELECT i % 10 AS age, (ARRAY['gas', 'oil'])[1 + i / 10 % 2] AS fuel, i % 10 + 100 * (i / 10 % 2) AS cost
FROM generate_series(0, 199) i;
SELECT granular.fit_regressor(b, 'cost') AS model FROM boilers b \gset
SELECT fuel, round(granular.predict(:'model', r)) AS cost, granular.anomaly(:'model', r) > 3 AS odd
FROM (VALUES (4.2, 'gas'), (4.2, 'oil'), (4.2, 'peat')) r (age, fuel);
SELECT round(granular.predict(:'model', ROW(4.2, NULL))) AS missing;

-- Any type with the same text names the same category.
SELECT round(granular.predict(:'model', ROW(4, 'oil'::fuel))) AS enum,
       round(granular.predict(:'model', ROW(4, 'oil'::char(9)))) AS padded;

-- Codes are numbers unless they are declared categories; 2 and 2.0 are then one code.
CREATE TABLE zones AS SELECT i % 3 AS zone, 50 * (i % 3 = 1)::int AS y FROM generate_series(1, 60) i;
SELECT granular.fit_regressor(z, 'y', '{"categorical": ["zone"]}') AS model FROM zones z \gset
SELECT round(granular.predict(:'model', ROW(1))) AS whole,
       round(granular.predict(:'model', ROW(1.0))) AS numeric,
       round(granular.predict(:'model', ROW(1::float8))) AS float,
       granular.anomaly(:'model', ROW(1.5)) > 3 AS between_is_unseen;

-- Long values that differ only at their end stay apart.
WITH t AS (SELECT repeat('é', 5000) || i % 2 AS x, 10 * (i % 2) AS y FROM generate_series(1, 40) i)
SELECT bool_and(near(granular.predict(model, t), y, 0.01)) AS apart
FROM t, (SELECT granular.fit_regressor(t, 'y') AS model FROM t) m;

-- Hundreds of levels still tell.
WITH t AS (SELECT 'shop ' || i % 200 AS x, 10 * (i % 200 % 3) AS y FROM generate_series(1, 4000) i)
SELECT sqrt(avg((granular.predict(model, t) - y) ^ 2)) < 2 AS learned
FROM t, (SELECT granular.fit_regressor(t, 'y', '{"max_rules": 1}') AS model FROM t) m;

-- A label is the value cast to text under ISO dates and UTC, whatever the session's settings.
SET timezone = 'Asia/Kolkata';
SET datestyle = 'German';
SET intervalstyle = 'iso_8601';
SET extra_float_digits = -10;
SET bytea_output = 'escape';
SELECT type, outcome(format($$
  SELECT granular.classify(granular.fit_classifier(t, 'y'), ROW(1))
  FROM (SELECT 1 AS x, %L::%s AS y) t $$, label, type)) AS label
FROM (VALUES ('boolean', 'yes'), ('integer', '007'), ('numeric', '1.50'), ('float8', '0.123456789'),
             ('char(5)', 'ab'), ('fuel', 'gas'), ('date', '2024-02-29'),
             ('timestamptz', '2024-02-29 12:00+02'), ('interval', '36 hours'), ('bytea', 'a'),
             ('inet', '10.0.0.1'), ('jsonb', '{"a":1}'), ('int[]', '{1,2}'),
             ('uuid', 'A0EEBC999C0B4EF8BB6D6BB9BD380A11')) v (type, label);

\i :srcdir/sql/include/end.sql
