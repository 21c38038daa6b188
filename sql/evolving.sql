\getenv srcdir PG_ABS_SRCDIR
\i :srcdir/sql/include/begin.sql

-- A bell around 0 with a standard deviation of 1, the same on every machine.
CREATE FUNCTION noise(i int, salt int) RETURNS numeric LANGUAGE sql RETURN (
  SELECT 2 * sum(('x' || substr(md5(i || '/' || salt), k, 6))::bit(24)::int / 16777216.0) - 3
  FROM generate_series(1, 13, 6) k);
CREATE TABLE readings AS
SELECT i AS id, timestamp '2026-01-01' + i * interval '1 minute' AS at, 'north' AS site,
       round(CASE WHEN busy THEN 2900 + 60 * noise(i, 1) ELSE 800 + 15 * noise(i, 1) END) AS rpm,
       CASE WHEN i = 900 THEN 96.5 WHEN i = 950 THEN NULL WHEN i = 951 THEN 1e200
            ELSE round(CASE WHEN busy THEN 68 ELSE 40 END + 2 * noise(i, 2), 1) END::float8 AS temp_c,
       busy AS fan_on, CASE WHEN i % 5 > 0 THEN NULL WHEN busy THEN 'busy' ELSE 'idle' END AS state
FROM generate_series(1, 1500) i, LATERAL (SELECT i % 3 = 0 AS busy) b;
CREATE TABLE m AS SELECT granular.evolve(r, '{"label": "state"}' ORDER BY id) AS model FROM readings r;

SELECT jsonb_pretty(granular.summary(model)) FROM m;
SELECT cluster_id, round(share::numeric, 2) AS share, description, center -> 'fan_on' AS fan_on,
       round((center -> 'rpm')::numeric, -1) AS rpm
FROM m, granular.clusters(model);
SELECT rule_id, rule, round(support::numeric, 2) AS support, consequent, cluster_id FROM m, granular.rules(model);

-- Asking: a missing value leaves the answer to the other columns.
SELECT r.*, granular.assign(model, r), granular.classify(model, r), granular.anomaly(model, r) > 3 AS is_odd
FROM m, (VALUES (810, 41, false), (2950, 67, true), (2950, 96, true), (NULL, 67, NULL),
                (-1e300::float8, 41, false), (NULL, NULL, NULL)) r (rpm, temp_c, fan_on);
SELECT granular.assign(model, ROW(810, 41, false)), granular.assign(model, r)
FROM m, (SELECT 'true' AS fan_on, '2900' AS rpm, 68 AS temp_c, 1 AS other) r;
SELECT g.cluster_id, round(membership::numeric, 2) AS membership, round(lower::numeric, 2) AS lower, upper = membership
FROM m, granular.memberships(model, ROW(805, 40.5, false)) g;
SELECT granular.evaluate(model, r, 'fan_on') -> 'adjusted_rand' AS adjusted_rand FROM m, readings r WHERE id > 1000;

-- The rules hold all that is needed to work out a membership.
WITH grades AS (
  SELECT rule_id, cluster_id, min(greatest(0, least(1,
           (x - (t -> 0)::float8) / ((t -> 1)::float8 - (t -> 0)::float8),
           ((t -> 3)::float8 - x) / ((t -> 3)::float8 - (t -> 2)::float8)))) AS grade
  FROM m, granular.rules(model), jsonb_array_elements(conditions -> 'terms') term,
       LATERAL (SELECT term -> 'trapezoid' AS t,
                       ('{"rpm": 2800, "temp_c": 71, "fan_on": 1}'::jsonb -> (term ->> 'input'))::float8 AS x) v
  GROUP BY 1, 2)
SELECT cluster_id, round(max(grade)::numeric, 6) AS by_hand, round(max(membership)::numeric, 6) AS membership
FROM grades JOIN (SELECT g.* FROM m, granular.memberships(model, ROW(2800, 71, true)) g) g USING (cluster_id)
GROUP BY 1 ORDER BY 1;

-- In parts, in a window, through text and through jsonb, it is the same model.
WITH first AS (SELECT granular.evolve(r, '{"label": "state"}' ORDER BY id) AS part FROM readings r WHERE id <= 777)
SELECT granular.evolve_from(part::jsonb::granular.model, ARRAY(SELECT r FROM readings r WHERE id > 777 ORDER BY id))::text
         = model::text AS in_parts,
       model::text::granular.model::text = model::text AS through_text,
       granular.evolve_from(model, NULL::readings[])::text = model::text AS null_array,
       granular.evolve_from(model, ARRAY(SELECT r FROM readings r WHERE false))::text = model::text AS no_rows,
       granular.evolve_from(NULL, ARRAY(SELECT r FROM readings r)) IS NULL AS null_model
FROM first, m;
SELECT (SELECT w::text FROM (SELECT id, granular.evolve(r) OVER (ORDER BY id) AS w FROM readings r WHERE id <= 200) s
        WHERE id = 200) = (SELECT granular.evolve(r ORDER BY id)::text FROM readings r WHERE id <= 200) AS in_a_window;
SELECT granular.summary(granular.evolve_from(model, ARRAY[NULL, ROW(800, 40, false, 'new')])) -> 'labels' AS labels,
       granular.summary(granular.evolve_from(model, ARRAY[NULL]::readings[])) -> 'rows_skipped' AS skipped FROM m;

-- backtest judges each row by the rows before it.
CREATE TABLE verdicts AS
SELECT id, (granular.backtest(r, '{"label": "state"}') OVER (ORDER BY id)).* FROM readings r;
SELECT min(id) FILTER (WHERE cluster_id IS NOT NULL) AS first_cluster, min(id) FILTER (WHERE anomaly IS NOT NULL) AS first_score,
       min(id) FILTER (WHERE label IS NOT NULL) AS first_label, array_agg(id) FILTER (WHERE anomaly > 3) AS alerts,
       count(*) FILTER (WHERE id > 20 AND id <> 951 AND (label = 'busy') <> (id % 3 = 0)) AS mislabelled
FROM verdicts;
SELECT v.id, (v.cluster_id, v.anomaly, v.label)
         = (granular.assign(before, r), granular.anomaly(before, r), granular.classify(before, r)) AS agrees
FROM verdicts v JOIN readings r USING (id),
     LATERAL (SELECT granular.evolve(p, '{"label": "state"}' ORDER BY id) AS before FROM readings p WHERE p.id < v.id) b
WHERE v.id IN (129, 900, 950, 1500) ORDER BY 1;
SELECT fan_on, min((v).cluster_id) AS first_id, count(*) - count((v).anomaly) AS warm_up
FROM (SELECT fan_on, granular.backtest(r) OVER (PARTITION BY fan_on ORDER BY id) AS v FROM readings r) s
GROUP BY 1 ORDER BY 1;

-- One row is a model with no cluster and no score yet, and no usable row is no model.
SELECT granular.assign(model, r), granular.anomaly(model, r), (SELECT count(*) FROM granular.memberships(model, r)) AS memberships,
       (SELECT count(*) FROM granular.clusters(model)) AS clusters, (SELECT rule FROM granular.rules(model)),
       (SELECT granular.evaluate(model, p) FROM (SELECT 1 AS a, 2 AS b) p)
FROM (SELECT 1 AS a, 2 AS b) r, LATERAL (SELECT granular.evolve(p) AS model FROM (SELECT r.*) p) s;
SELECT granular.evolve(r) IS NULL AS no_model FROM (VALUES (NULL), ('NaN'::float8)) r (a);
SELECT granular.summary(granular.evolve(r ORDER BY i)) -> 'rows_skipped' AS null_rows
FROM generate_series(0, 4) i LEFT JOIN readings r ON id = i AND id <> 3;

-- A timestamp is an input when it is named.
SELECT description FROM granular.clusters(
  (SELECT granular.evolve(r, '{"inputs": ["at"], "resolution": 4}' ORDER BY id) FROM readings r WHERE id <= 64));

-- The published method.
CREATE TABLE unit_square (id, x, y, kind) AS
VALUES (1, 0.5, 0.5, 'a'), (2, 0.58, 0.52, 'a'), (3, 0.52, 0.5, 'b'), (4, 0.8, 0.5, 'b'), (5, 0.63, 0.4, NULL);
CREATE TABLE paper AS
SELECT granular.evolve(u, '{"published": true, "epsilon": 0.1, "rho": 0.15, "label": "kind"}' ORDER BY id) AS model
FROM unit_square u;
SELECT rule, support FROM paper, granular.rules(model);
SELECT granular.classify(model, ROW(0.56, 0.46)), cluster_id, round(lower::numeric, 6) AS lower, upper
FROM paper, granular.memberships(model, ROW(0.56, 0.46));

\i :srcdir/sql/include/end.sql
