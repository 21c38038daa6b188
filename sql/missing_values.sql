-- NULL, NaN and infinity in inputs, targets and weights.
\getenv srcdir PG_ABS_SRCDIR
\i :srcdir/sql/include/begin.sql

CREATE TABLE t AS
SELECT i / 10.0 AS x, (i * 7 % 11)::float8 AS z, 3 + i / 5.0 + sin(i) AS y FROM generate_series(1, 200) i;
INSERT INTO t VALUES (NULL, 1, 20), (5, 'NaN', 13), (5, 1, 'Infinity'), (5, 1, NULL);
SELECT granular.fit_regressor(t, 'y') AS model FROM t \gset
SELECT * FROM counts_of(:'model');

-- Every kind of missing value gives one and the same answer.
SELECT count(DISTINCT p) AS answers, bool_and(finite(p)) AS finite, count(p) AS asked
FROM (VALUES (NULL::numeric, 3), ('NaN', 3), ('Infinity', 3), ('-Infinity', 3)) r (x, z),
     granular.predict(:'model', r) p;
SELECT granular.predict(:'model', ROW(NULL, NULL)) AS nulls,
       granular.predict(:'model', ROW('NaN', 'Infinity')) AS not_finite,
       granular.anomaly(:'model', ROW(NULL, NULL)) AS anomaly;

-- That a value is missing can itself tell.
WITH gaps AS (
  SELECT i % 7 AS x, CASE WHEN i % 4 > 0 THEN i % 9 END AS income, 50 * (i % 4 = 0)::int + i % 7 AS y
  FROM generate_series(1, 200) i
)
SELECT round(granular.predict(model, ROW(3, NULL))) AS missing, round(granular.predict(model, ROW(3, 4))) AS known
FROM (SELECT granular.fit_regressor(gaps, 'y') AS model FROM gaps) m;

-- Infinite dates and times are missing too.
SELECT c.* FROM counts_of((
  SELECT granular.fit_regressor(d, 'due')
  FROM (VALUES (timestamptz '2024-01-01', date '2024-02-01'), ('infinity', '2024-02-02'),
               ('2024-01-03', 'infinity'), ('-infinity', '-infinity')) d (at, due))) c;

-- A classifier skips a NULL label, and both skip the NULL rows of an outer join.
SELECT c.* FROM counts_of((
  SELECT granular.fit_classifier(r, 'y')
  FROM generate_series(1, 5) i LEFT JOIN (VALUES (2, 'a'), (3, NULL), (4, 'b')) r (x, y) ON x = i)) c;

-- A label that is NaN or infinite is no label.
SELECT granular.summary(granular.fit_classifier(r, 'y')) -> 'labels' AS labels
FROM (VALUES (1, 0::float8), (2, 1), (3, 'NaN'), (4, 'Infinity')) r (x, y);

\i :srcdir/sql/include/end.sql
