-- Models written and edited by hand.
\getenv srcdir PG_ABS_SRCDIR
\i :srcdir/sql/include/begin.sql

CREATE TABLE models (name text, model granular.model);
INSERT INTO models VALUES ('heating', $${
  "format": 1, "task": "regressor", "inputs": [{"name": "temp"}], "target": {"name": "power"},
  "rules": [
    {"terms": [{"feature": 0, "center": 0, "sigma": 10}], "lines": [{"intercept": 80, "slopes": [-2]}]},
    {"terms": [{"feature": 0, "center": 20, "sigma": 10}], "lines": [{"intercept": 10}]}]}$$),
('weather', $${
  "format": 1, "task": "classifier",
  "inputs": [{"name": "sky", "kind": "category", "levels": ["clear", "grey"]}],
  "features": [{"input": 0, "kind": "levels", "levels": ["grey"]}],
  "target": {"name": "next", "kind": "category", "labels": ["rain", "snow", "sun"]},
  "rules": [
    {"terms": [{"feature": 0, "center": 1, "sigma": 0.01}], "log_weight": 50,
     "lines": [{"intercept": 2}, {"intercept": 1}, {}]},
    {"lines": [{}, {}, {"intercept": 3}]}]}$$);

SELECT model FROM models WHERE name = 'heating';
SELECT r.* FROM models, granular.rules(model) r WHERE name = 'heating';
SELECT rule FROM models, granular.rules(model) WHERE name = 'weather';
SELECT granular.summary(model) -> 'rules' AS rules, c.*, granular.anomaly(model, ROW(1))
FROM models, counts_of(model) c WHERE name = 'heating';

-- The mean of the lines, weighted by the Gaussians.
SELECT temp, round(granular.predict(model, r)::numeric, 9) AS found,
       round((cold * (80 - 2 * temp) + warm * 10) / (cold + warm), 9) AS by_definition
FROM models, (VALUES (-5.0), (10), (17.5)) r (temp),
     exp(temp ^ 2 / -200) cold, exp((temp - 20) ^ 2 / -200) warm
WHERE name = 'heating';

-- Where both Gaussians underflow, the nearer rule answers.
SELECT granular.predict(model, ROW(1e6)), granular.predict(model, ROW(-1e6)) FROM models WHERE name = 'heating';

SELECT sky, label, round(probability::numeric, 4)
FROM models, (VALUES ('grey'), ('clear')) r (sky), granular.probabilities(model, r) WHERE name = 'weather';

-- An edit to a fitted model takes effect, and voids what was measured of it.
INSERT INTO models SELECT 'fitted', granular.fit_regressor(t, 'y', '{"rules": 1}')
FROM (SELECT i AS x, 2 * i AS y FROM generate_series(1, 100) i) t;
INSERT INTO models SELECT 'edited', jsonb_set(model::jsonb, '{rules,0,lines,0}', '{}') FROM models WHERE name = 'fitted';
INSERT INTO models SELECT 'renamed', jsonb_set(model::jsonb, '{target,name}', '"twice"') FROM models WHERE name = 'fitted';
SELECT name, round(granular.predict(model, ROW(10))) AS estimate, support,
       jsonb_typeof(granular.summary(model) -> 'validation') AS validation
FROM models, granular.rules(model) WHERE name IN ('fitted', 'edited', 'renamed');

-- Text and jsonb both keep every bit.
INSERT INTO models SELECT 'extreme', granular.fit_regressor(t, 'y', '{"rules": 3}')
FROM (SELECT i * 1e-300::float8 AS x, 1e17::float8 * i AS z, sin(i / 9.0) * 1e300 AS y FROM generate_series(1, 100) i) t;
SELECT name, model::text::granular.model::text = model::text AS through_text,
       model::jsonb::granular.model::text = model::text AS through_jsonb
FROM models;

\i :srcdir/sql/include/end.sql
