-- explain and contributions, on models whose answers can be worked out by hand.
\getenv srcdir PG_ABS_SRCDIR
\i :srcdir/sql/include/begin.sql

-- temp_c acts only through the conditions, load only through the lines, and noise not at all.
CREATE TABLE m AS SELECT '{
  "format": 1, "task": "regressor", "target": {"name": "rpm", "range": [0, 3000]},
  "inputs": [{"name": "temp_c"}, {"name": "load"}, {"name": "noise"}],
  "rules": [
    {"terms": [{"feature": 0, "center": 10, "sigma": 2}], "lines": [{"intercept": 600, "slopes": [0, 10, 0]}]},
    {"terms": [{"feature": 0, "center": 40, "sigma": 2}], "lines": [{"intercept": 1400, "slopes": [0, 10, 0]}]}
  ]}'::granular.model AS fan, '{
  "format": 1, "task": "classifier", "inputs": [{"name": "x"}],
  "target": {"name": "y", "kind": "category", "labels": ["no", "yes"]},
  "rules": [{"lines": [{"intercept": -1, "slopes": [2]}]}]}'::granular.model AS odds;

SELECT e.* FROM m, granular.explain(fan, ROW(25, 5, 1)) e;
SELECT rule_id, share, output FROM m, granular.explain(fan, ROW(1e6, 5, 1));
SELECT r, input, value, round(effect::numeric, 9) AS effect
FROM m, (VALUES (40, 5, 0.1::real), (10, NULL, 'NaN'), (40, 1000, 7)) r (temp_c, load, noise),
     granular.contributions(fan, r);

-- The predicted label's log-odds by default, exact where the probability rounds to 1.
SELECT x, c.* FROM m, (VALUES (0.25), (500)) r (x), granular.contributions(odds, r) c;
SELECT c.* FROM m, granular.contributions(odds, ROW(0.25), 'yes') c;
SELECT round(output::numeric, 4) AS output FROM m, granular.explain(odds, ROW(0.25));
SELECT granular.summary(fan) -> 'importance' AS by_hand FROM m;

CREATE TABLE kinds AS
SELECT date '2024-02-28' + i AS day, i * interval '90 min' AS wait, i % 2 = 0 AS even,
       ARRAY[i / 8.0, -i] AS pair, 9007199254740000 + i AS big, i AS y
FROM generate_series(1, 12) i;
SELECT input, value
FROM (SELECT granular.fit_regressor(k, 'y') AS model FROM kinds k) m, kinds k, granular.contributions(model, k)
WHERE y = 1 ORDER BY input;

SELECT call, outcome(format('SELECT count(*) FROM m, granular.%s', call)) FROM unnest(ARRAY[
  'explain(NULL, ROW(1))', 'explain(odds, ROW(NULL::int))', 'contributions(odds, ROW(NULL::int))',
  'contributions(odds, ROW(1), NULL)', 'contributions(odds, ROW(1), ''yse'')',
  'contributions(fan, ROW(1, 2, 3), ''yes'')', 'explain(fan, (SELECT k FROM kinds k LIMIT 1))',
  'contributions((SELECT granular.fit_clusters(k) FROM kinds k), (SELECT k FROM kinds k LIMIT 1), ''99'')']) call;

-- A model is an object in JSON, and comes back whole.
SELECT to_jsonb(odds) = odds::jsonb AS to_jsonb, to_json(odds) ->> 'task' AS task,
       jsonb_build_object('m', odds) #>> '{m,task}' AS nested,
       odds::json::granular.model::text = odds::text AS through_json,
       (jsonb_populate_record(NULL::m, to_jsonb(m))).fan::text = fan::text AS through_a_row
FROM m;

\i :srcdir/sql/include/end.sql
