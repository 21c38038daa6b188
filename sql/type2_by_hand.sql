-- Type-2 rule bases written by hand.
\getenv srcdir PG_ABS_SRCDIR
\i :srcdir/sql/include/begin.sql

-- At x = 5 each rule fires between exp(-2) and exp(-1/2), so a share is at least 1 / (1 + exp(1.5)),
-- which is 0.182426.
CREATE TABLE written (name text, document jsonb);
INSERT INTO written VALUES ('plain', $${"format": 1, "task": "regressor",
  "inputs": [{"name": "x"}], "target": {"name": "y"}, "type2": {"rules": [
    {"terms": [{"feature": 0, "center": [0, 0], "sigma": [2.5, 5]}], "intercept": [0, 0]},
    {"terms": [{"feature": 0, "center": [7.5, 10], "sigma": [2.5, 2.5]}], "intercept": [90, 110], "slopes": [2], "spreads": [1]}]}}$$),
('labels', $${"format": 1, "task": "classifier",
  "inputs": [{"name": "x"}], "target": {"name": "y", "kind": "category", "labels": ["cold", "hot"]}, "type2": {"rules": [
    {"terms": [{"feature": 0, "center": [0, 0], "sigma": [2.5, 5]}], "label": 0},
    {"terms": [{"feature": 0, "center": [10, 10], "sigma": [2.5, 5]}], "label": 1}]}}$$),
('calibrated', $${"format": 1, "task": "regressor", "inputs": [{"name": "x"}], "target": {"name": "y"},
  "rules": [{"lines": [{"slopes": [10]}]}],
  "type2": {"rules": [{"intercept": [-1, 2]}], "widths": {"seen": [[0, 6]]},
            "calibration": {"coverage": 0.8, "levels": [0.5, 0.8, 0.9], "scores": [1, 3, 4]}}}$$);
CREATE VIEW models AS SELECT name, document::granular.model AS model FROM written;

-- 0.182426 * 95 and 0.817574 * 125.
SELECT round(estimate::numeric, 4) AS estimate, round(lower::numeric, 4) AS lower, round(upper::numeric, 4) AS upper,
       estimate = granular.predict(model, ROW(5)) AS as_predicted
FROM models, granular.predict_interval(model, ROW(5)) WHERE name = 'plain';

SELECT x, label, round(probability::numeric, 6) AS probability, round(lower::numeric, 6) AS lower,
       round(upper::numeric, 6) AS upper, granular.plausible_labels(model, r)
FROM models, (VALUES (5), (9)) r(x), granular.probabilities(model, r) WHERE name = 'labels' ORDER BY x, label;

-- Two past what was seen, each side grows by 1 before it is scaled.
SELECT x, level, granular.predict_interval(model, r, level)
FROM models, (VALUES (5), (8)) r(x), unnest(ARRAY[0.5, 0.6, 0.9, 0.91]) level WHERE name = 'calibrated' ORDER BY x, level;

-- The ranges are 47 to 56, and the second row misses by 4: (9 + 9 + 10 * 4) / 2.
SELECT e -> 'coverage' AS coverage, e -> 'mean_width' AS mean_width, round((e -> 'interval_score')::numeric, 9) AS score
FROM (SELECT granular.evaluate(model, r) AS e FROM models, (VALUES (5, 47), (5, 60)) r(x, y) WHERE name = 'calibrated') s;

SELECT name, rule_id, rule, conditions, consequent FROM models, granular.rules(model) ORDER BY name, rule_id;

-- NULL removes the part.
SELECT name, path, value, split_part(outcome('SELECT granular.summary($1::granular.model) ->> ''calibrated''',
  CASE WHEN value IS NULL THEN document #- path::text[] ELSE jsonb_set(document, path::text[], value::jsonb) END::text), E'\n', 1) AS outcome
FROM (VALUES
  ('plain', '{type2}', NULL), ('plain', '{type2,rules}', '[]'), ('plain', '{rules}', '[{"lines": [{}]}]'),
  ('plain', '{type2,rules,0,terms,0,feature}', '1'), ('plain', '{type2,rules,0,terms,0,center}', '[2, 1]'),
  ('plain', '{type2,rules,0,terms,0,center}', '[0, 1e300]'), ('plain', '{type2,rules,0,terms,0,sigma}', '[0, 1]'),
  ('plain', '{type2,rules,0,terms,0,sigma}', '1'), ('plain', '{type2,rules,0}', '{"label": 0}'),
  ('plain', '{type2,rules,1,slopes}', '[1, 2]'), ('plain', '{type2,rules,1,spreads}', '[-1]'),
  ('plain', '{type2,secondary}', '"scaled"'), ('plain', '{type2,widths}', '{"doubts": [1]}'),
  ('labels', '{type2,rules,0,label}', '2'), ('labels', '{type2,rules,0}', '{"intercept": [0, 1]}'),
  ('labels', '{type2,non_negative}', 'true'),
  ('calibrated', '{rules}', NULL), ('calibrated', '{type2,rules}', NULL), ('calibrated', '{type2,rules,0,intercept}', '[1, 2]'),
  ('calibrated', '{type2,rules,0,slopes}', '[1]'), ('calibrated', '{type2,calibration,coverage}', '1'),
  ('calibrated', '{type2,calibration,levels}', '[0.9, 0.8, 0.5]'), ('calibrated', '{type2,calibration,scores}', '[1, 2]'),
  ('calibrated', '{type2,calibration,scores}', '[-1, 2, 3]'), ('calibrated', '{type2,widths,seen}', '[[0, 1], [0, 1]]'),
  ('calibrated', '{type2,widths,slopes}', '[1, 1]'), ('calibrated', '{type2,widths}', '{"slopes": [1], "bends": [1]}'),
  ('calibrated', '{type2,widths,doubts}', '[1, 1]'), ('calibrated', '{type2,secondary}', '"constant"')
) edits(name, path, value) JOIN written USING (name) ORDER BY name COLLATE "C", path COLLATE "C", value COLLATE "C";

\i :srcdir/sql/include/end.sql
