-- The published FGGCA, against an example worked by hand.
\getenv srcdir PG_ABS_SRCDIR
\i :srcdir/sql/include/begin.sql

CREATE TABLE example (x float8, y float8);
INSERT INTO example VALUES (0, 0), (1, 1), (3, 3), (8, 2), (10, 0);
SELECT granular.fit_regressor(e, 'y', '{"published": true, "radius": 0.6, "delta": 1, "joint": false}') AS model
FROM example e \gset

-- With z = x / 5 - 1: centres -0.7333 and 0.8, sigmas 0.3055 and 0.2828,
-- lines 4.9984 z + 4.9985 and -4.9986 z + 4.9986, and 4.1626 at x = 6.
SELECT round(center / 5 - 1, 4) AS center, round(sigma / 5, 4) AS sigma,
       round(5 * slope, 4) AS slope, round(intercept + 5 * slope, 4) AS intercept
FROM granular.rules(:'model'),
     jsonb_to_record(conditions #> '{terms,0}') t (center numeric, sigma numeric),
     jsonb_to_record(consequent) c (intercept numeric),
     jsonb_to_record(consequent #> '{slopes,0}') s (slope numeric);
SELECT round(granular.predict(:'model', ROW(6))::numeric, 4);

-- The radius and its growth decide the number of rules. By default the target is clustered too.
SELECT options, rule_count((SELECT granular.fit_regressor(e, 'y', options || '{"published": true}') FROM example e))
FROM unnest(ARRAY['{"radius": 0.1, "joint": false}', '{"radius": 3, "joint": false}',
  '{"radius": 0.6, "delta": 0.5, "joint": false}', '{"radius": 0.6, "delta": 3, "joint": false}',
  '{"radius": 0.6}']::jsonb[]) options;

-- Labels.
CREATE TABLE blobs AS
SELECT 10 * (i % 3) + sin(i) AS a, 10 * (i % 3 % 2) + cos(3 * i) AS b, 'kind ' || i % 3 AS kind
FROM generate_series(1, 90) i;
SELECT granular.fit_classifier(t, 'kind', '{"published": true}') AS model FROM blobs t \gset
SELECT rule_count(:'model'), bool_and(granular.classify(:'model', t) = kind) AS all_right,
       bool_and(near((SELECT sum(probability) FROM granular.probabilities(:'model', t)), 1, 1e-12)) AS sum_to_one
FROM blobs t;

-- Categories and missing values take part as columns of zeros and ones.
SELECT granular.fit_regressor(t, 'a', '{"published": true}') AS model FROM blobs t \gset
SELECT bool_and(near(granular.predict(:'model', t), a, 1.5)) AS by_category FROM blobs t;
SELECT near(granular.predict(granular.fit_regressor(t, 'y', '{"published": true}'), ROW(NULL, 1)), 50, 0.1) AS by_gap
FROM (SELECT CASE WHEN i > 5 THEN i END AS x, i % 2 AS z, 50 * (i <= 5)::int AS y FROM generate_series(1, 20) i) t;

SELECT outcome($$
  SELECT granular.fit_regressor(e, 'y', '{"published": true, "radius": 0.1, "max_rules": 4}') FROM example e $$);

\i :srcdir/sql/include/end.sql
