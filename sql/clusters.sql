\set VERBOSITY terse
CREATE SCHEMA clustering;
SET search_path = clustering;

-- Even spreads that are the same on every machine.
CREATE FUNCTION spread(i int, salt int) RETURNS numeric LANGUAGE sql
  RETURN ('x' || substr(md5(i || '/' || salt), 1, 6))::bit(24)::int / 16777216.0;
CREATE TABLE customers AS
SELECT i AS id, segment, round((ARRAY[20, 300, 3000])[segment] * (1 + spread(i, 1))) AS spend,
       CASE WHEN i % 17 > 0 THEN round((ARRAY[20, 60, 40])[segment] + 10 * spread(i, 2)) END AS age,
       CASE WHEN spread(i, 3) < 0.15 THEN 'phone' WHEN segment = 2 THEN 'store' ELSE 'web' END AS channel,
       CASE WHEN i % 50 = 0 THEN i END AS complaints, 'UK' AS country
FROM generate_series(1, 600) i, width_bucket(i % 10, '{0,5,8}'::int[]) segment;
CREATE TABLE m AS SELECT granular.fit_clusters(c, '{"ignore": ["segment"]}') AS model FROM customers c;

SELECT cluster_id, round(share::numeric, 3) AS share, description, center ->> 'channel' AS channel,
       round((center -> 'spend')::numeric) AS spend
FROM m, granular.clusters(model);
SELECT segment, granular.assign(model, c), round(avg(spend)) AS spend, count(*)
FROM m, customers c GROUP BY 1, 2 ORDER BY 1, 2;
SELECT DISTINCT cluster_id, consequent, substring(rule FROM 'THEN .*|cluster is .*') AS outcome
FROM m, granular.rules(model) ORDER BY 1, 3;
SELECT jsonb_pretty(granular.summary(model) - '{fidelity,importance,rules}'::text[]) FROM m;

-- A missing value and an unseen level leave the answer to the other columns.
SELECT r.*, granular.assign(model, r), granular.anomaly(model, r) > 3 AS is_odd,
       (SELECT round(sum(membership)::numeric, 9) FROM granular.memberships(model, r)) AS total
FROM m, (VALUES (4000, 45, 'web'), (NULL, 65, NULL), (25, NULL, 'web'), (25, 25, 'post'),
                (-1e300::float8, 25, 'web'), (NULL, NULL, NULL)) r (spend, age, channel);

-- Every method, and its model through text and jsonb.
SELECT options, granular.summary(model) -> 'clusters' AS clusters,
       model::text::granular.model::jsonb::granular.model::text = model::text AS round_trips
FROM (SELECT options, granular.fit_clusters(c, options::jsonb) AS model
      FROM (SELECT spend, age FROM customers) c,
           unnest(ARRAY['{"clusters": 1}', '{"clusters": 7}', '{"method": "fcm"}',
                        '{"method": "fcm", "clusters": 2}', '{"method": "subtractive"}',
                        '{"method": "subtractive", "clusters": 4}', '{"published": true}']) options
      GROUP BY options) fits ORDER BY options COLLATE "C";

-- Weights set the shares.
SELECT round(share::numeric, 2) AS share, center
FROM granular.clusters((SELECT granular.fit_clusters(r, '{"weight": "n", "clusters": 2}')
                        FROM (VALUES ('a', 1), ('b', 9), ('c', 0)) r (kind, n)));

-- Tables with nothing to find.
SELECT granular.fit_clusters(c) IS NULL AS no_rows FROM customers c WHERE false;
SELECT c.* FROM (SELECT granular.fit_clusters(r) AS model
                 FROM (SELECT 1 AS x, NULL::int AS y FROM customers) r) m, granular.clusters(model) c;

-- A model written by hand keeps its ids.
CREATE TABLE by_hand AS SELECT '{"format": 1, "task": "clusters", "inputs": [{"name": "x"}], "rules": [
  {"cluster": 7, "terms": [{"feature": 0, "center": 0, "sigma": 1}]},
  {"cluster": 7, "terms": [{"feature": 0, "center": 4, "sigma": 1}]},
  {"cluster": 3, "terms": [{"feature": 0, "center": 10, "sigma": 1}]}]}'::granular.model AS model;
SELECT c.* FROM by_hand, granular.clusters(model) c;
SELECT cluster_id, round(membership::numeric, 4) FROM by_hand, granular.memberships(model, ROW(7.1));
SELECT (model::jsonb #- '{rules,0,cluster}')::granular.model FROM by_hand;
SELECT (model::jsonb || '{"fuzzifier": 1}')::granular.model FROM by_hand;
SELECT (model::jsonb #- '{description,clusters,0}')::granular.model FROM m;
SELECT jsonb_set(model::jsonb, '{description,clusters,0,center,0,input}', '99')::granular.model FROM m;

-- Mistakes.
SELECT granular.fit_clusters(r, '{"clusters": 3}') FROM (SELECT id % 2 AS x FROM customers) r;
SELECT granular.fit_clusters(c, '{"clusters": 65}') FROM customers c;
SELECT granular.fit_clusters(c, '{"clusters": 3, "published": true}') FROM customers c;
SELECT granular.fit_clusters(c, '{"max_rules": 3}') FROM customers c;
SELECT granular.fit_clusters(c, '{"fuzzifier": 3}') FROM customers c;
SELECT granular.fit_clusters(c, '{"method": "fcm", "radius": 1}') FROM customers c;
SELECT granular.fit_clusters(c, '{"published": true, "radius": 0.0001}') FROM (SELECT id AS x FROM customers) c;
SELECT granular.fit_regressor(c, 'spend', '{"clusters": 3}') FROM customers c;
SELECT granular.fit_regressor(c, 'spend', '{"method": "fcm"}') FROM customers c;
SELECT granular.predict(model, c) FROM m, customers c;
SELECT granular.clusters(granular.fit_regressor(r, 'y')) FROM (SELECT 1 AS y) r;

-- evaluate, on rows few enough to check by hand.
CREATE FUNCTION rounded(scores jsonb) RETURNS TABLE (key text, value text) LANGUAGE sql AS $$
  SELECT key, CASE jsonb_typeof(value) WHEN 'number' THEN trim_scale(round(value::numeric, 4))::text
              ELSE value::text END
  FROM jsonb_each(scores) ORDER BY key COLLATE "C" $$;
CREATE TABLE few (x, y, label) AS
VALUES (0, 1, 'no'), (2, 2, 'yes'), (9, 7, 'no'), (11, 12, 'yes'), (NULL, 5, 'no');
CREATE TABLE lines AS SELECT
  '{"format": 1, "task": "regressor", "inputs": [{"name": "x"}], "target": {"name": "y"},
    "rules": [{"lines": [{"slopes": [1]}]}]}'::granular.model AS regressor,
  '{"format": 1, "task": "classifier", "inputs": [{"name": "x"}],
    "target": {"name": "label", "kind": "category", "labels": ["no", "yes"]},
    "rules": [{"lines": [{"intercept": -1, "slopes": [1]}]}]}'::granular.model AS classifier;
SELECT * FROM rounded((SELECT granular.evaluate(model, f, 'label') FROM by_hand, few f));
SELECT * FROM rounded((SELECT granular.evaluate(model, f) FROM by_hand, few f WHERE x < 5));
SELECT * FROM rounded((SELECT granular.evaluate(regressor, f) FROM lines, few f));
SELECT * FROM rounded((SELECT granular.evaluate(classifier, f) FROM lines, few f));
SELECT granular.evaluate(model, f) FROM by_hand, few f WHERE false;
SELECT granular.evaluate(model, f, 'lable') FROM by_hand, few f;
SELECT granular.evaluate(model, f) FROM (SELECT regressor FROM lines UNION ALL TABLE by_hand) m (model), few f;

-- Neither workers nor row order change a bit, though the rows outnumber the sample.
CREATE TABLE many WITH (parallel_workers = 2) AS
SELECT i % 3 * 5 + 4 * spread(i, 1) AS x, 9 * spread(i, 2) AS y,
       CASE WHEN i % 5 < 2 THEN 'no' ELSE 'yes' END AS label
FROM generate_series(1, 9000) i;
CREATE VIEW results AS
SELECT granular.fit_clusters(t)::text AS model,
       granular.evaluate((SELECT model FROM by_hand), t, 'label') AS clusters,
       granular.evaluate((SELECT regressor FROM lines), t) AS regressor,
       granular.evaluate((SELECT classifier FROM lines), t) AS classifier
FROM many t;
SET max_parallel_workers_per_gather = 0;
CREATE TABLE serial AS TABLE results;
CREATE INDEX many_y ON many (y);
CLUSTER many USING many_y;
SET max_parallel_workers_per_gather = 2;
SET parallel_setup_cost = 0;
SET parallel_tuple_cost = 0;
SET parallel_leader_participation = off;
CREATE FUNCTION is_parallel(query text) RETURNS boolean LANGUAGE plpgsql AS $$
DECLARE plan json;
BEGIN
  EXECUTE 'EXPLAIN (FORMAT json) ' || query INTO plan;
  RETURN plan::text LIKE '%"Partial"%';
END $$;
SELECT is_parallel('TABLE results');
CREATE TABLE by_workers AS TABLE results;
SELECT s::text = w::text AS same, s.clusters -> 'rows' AS rows, s.clusters -> 'rows_sampled' AS sampled
FROM serial s, by_workers w;

SET client_min_messages = warning;
DROP SCHEMA clustering CASCADE;
