-- What rules() and summary() tell of a fitted model.
\getenv srcdir PG_ABS_SRCDIR
\i :srcdir/sql/include/begin.sql

CREATE TABLE t AS
SELECT age, fuel, CASE WHEN fuel = 'oil' THEN 200 - age ELSE 3 * abs(age - 20) END + sin(i) AS cost,
       CASE WHEN fuel = 'oil' THEN 'replace' WHEN age BETWEEN 10 AND 30 THEN 'keep' ELSE 'service' END AS advice
FROM generate_series(1, 600) i, LATERAL (SELECT i % 41 AS age, (ARRAY['gas', 'oil', 'wood'])[1 + i % 3] AS fuel) c;
CREATE TABLE models AS
SELECT 'cost' AS target, granular.fit_regressor(t, 'cost', '{"ignore": ["advice"]}') AS model FROM t UNION ALL
SELECT 'advice', granular.fit_classifier(t, 'advice', '{"ignore": ["cost"]}') FROM t;

SELECT target, count(*) = min(rule_count(model)) AND count(*) > 1 AS all_listed,
       bool_and(rule_id = ordinality) AS numbered, near(sum(support), 1, 1e-9) AS supports_sum_to_one,
       min(support) > 0 AS each_has_rows, count(DISTINCT rule) = count(*) AS distinct_text,
       bool_and(rule ~ ('^(IF .+ THEN|OTHERWISE) ' || target || ' is ')) AS sentences,
       count(*) FILTER (WHERE rule LIKE 'OTHERWISE%' AND rule_id < rule_count(model)) AS early_otherwise,
       count(cluster_id) AS clusters
FROM models, granular.rules(model) WITH ORDINALITY GROUP BY target ORDER BY target;
SELECT count(*) AS out_of_order
FROM models, granular.rules(model) a, granular.rules(model) b
WHERE a.rule_id < b.rule_id AND a.support < b.support AND b.rule NOT LIKE 'OTHERWISE%';

SELECT target, s -> 'task' AS task, s -> 'method' AS method, s -> 'labels' AS labels,
       (s #> '{fidelity,rows_matching}')::float8 >= 0.8 AS faithful,
       coalesce(s #> '{validation,rmse}' < s #> '{validation,linear_rmse}',
                s #> '{validation,log_loss}' < s #> '{validation,linear_log_loss}') AS beats_linear
FROM models, granular.summary(model) s;

-- The two jsonb columns are exact: inference written in SQL from them gives the same estimates.
CREATE FUNCTION value_of(feature jsonb, r t) RETURNS float8
  RETURN CASE WHEN feature ? 'levels' THEN (feature -> 'levels' ? r.fuel)::int ELSE r.age END;
SELECT bool_and(near(granular.predict(model, t), estimate, 1e-6)) AS exact
FROM models, t, LATERAL (
  SELECT sum(firing * line) / sum(firing) AS estimate
  FROM granular.rules(model), LATERAL (
    SELECT exp(greatest(-600, (conditions -> 'log_weight')::float8 - coalesce(sum(
      ((value_of(term, t) - (term -> 'center')::float8) / (term -> 'sigma')::float8) ^ 2 / 2), 0))) AS firing
    FROM jsonb_array_elements(conditions -> 'terms') term) f, LATERAL (
    SELECT (consequent -> 'intercept')::float8 + sum((slope -> 'slope')::float8 * value_of(slope, t)) AS line
    FROM jsonb_array_elements(consequent -> 'slopes') slope) l) e
WHERE target = 'cost' AND age IN (7, 33);

-- One rule prints as a scorecard, with the true effects.
SELECT rule ~ '\+2 per a\M' AS a, rule ~ '-0\.5 per b\M' AS b, rule ~ '\+7 if c is true' AS c
FROM granular.rules((
  SELECT granular.fit_regressor(r, 'y')
  FROM (SELECT a, b, c, 2 * a - 0.5 * b + 7 * c::int AS y
        FROM (SELECT i % 5 AS a, i % 7 AS b, i % 3 = 0 AS c FROM generate_series(1, 105) i) s) r));

\i :srcdir/sql/include/end.sql
