-- Learned type-2 models.
\getenv srcdir PG_ABS_SRCDIR
\i :srcdir/sql/include/begin.sql

CREATE TABLE t AS SELECT i AS id, i / 10.0 AS x, (i * 7 % 11)::float8 AS z, 3 + i / 5.0 + sin(i * i) AS y,
  CASE WHEN i + 40 * sin(i * i) < 100 THEN 'early' ELSE 'late' END AS band
FROM generate_series(1, 200) i;
CREATE TABLE m AS SELECT
  granular.fit_regressor(t, 'y', '{"coverage": 0.9, "ignore": ["band"]}') AS model,
  granular.fit_regressor(t, 'y', '{"ignore": ["band"]}') AS type1,
  granular.fit_regressor(t, 'y', '{"method": "it2_justifiable", "published": true, "ignore": ["band"]}') AS published,
  granular.fit_classifier(t, 'band', '{"coverage": 0.95, "ignore": ["y"]}') AS classifier,
  granular.fit_classifier(t, 'band', '{"ignore": ["y"]}') AS type1_classifier,
  granular.fit_classifier(t, 'band', '{"method": "gt2_scaled", "published": true, "ignore": ["y"]}') AS published_classifier
FROM t;

SELECT s ->> 'method' AS method, s -> 'calibrated' AS calibrated, s -> 'coverage' AS coverage,
       round((s ->> 'highest_coverage')::numeric, 4) AS highest, s -> 'notes' AS notes
FROM m, unnest(ARRAY[model, type1, published, classifier]) each, granular.summary(each) s;

SELECT bool_and(p.estimate = granular.predict(type1, t) AND p.estimate = granular.predict(model, t)) AS same_estimate,
       bool_and(p = granular.predict_interval(model, t, 0.9)) AS fitted_level_is_default,
       bool_and(p.lower < half.lower AND half.lower < p.estimate AND p.estimate < half.upper AND half.upper < p.upper) AS nested,
       avg((y BETWEEN p.lower AND p.upper)::int) BETWEEN 0.87 AND 0.98 AS covers
FROM m, t, granular.predict_interval(model, t) p, granular.predict_interval(model, t, 0.5) half;

-- No rule is near. No target was negative, so no end is.
SELECT x, finite(upper) AS finite, 0 <= lower AND lower <= estimate AND estimate <= upper AS ordered,
       upper - lower > 1000 AS wide, granular.anomaly(model, r) > 100 AS anomalous
FROM m, (VALUES (1e6::float8, 3), (-1e150, 3), (1e300, 3)) r(x, z), granular.predict_interval(model, r);

SELECT lower, upper FROM m, granular.predict_interval(model, ROW(5, 3), 0.999);

SELECT granular.predict_interval(model, ROW(NULL, NULL)) AS no_value, granular.predict_interval(model, ROW(5, 3), NULL) AS no_level,
       granular.predict_interval(NULL, ROW(5, 3)) AS no_model, granular.plausible_labels(classifier, ROW(NULL, NULL)) AS no_labels
FROM m;

-- The rules for widths follow those for the estimate.
SELECT count(*) = (SELECT (granular.summary(model) -> 'type2_rules')::int FROM m) AS all_listed,
       bool_and(rule ~ '^(IF .* THEN|OTHERWISE) expect [0-9.]+ below to [0-9.]+ above the estimate$') AS worded,
       bool_and(substring(rule FROM 'expect ([0-9.]+)')::float8 BETWEEN 0.6 AND 1.6) AS true_to_the_noise,
       near(sum(support), 1, 1e-9) AS supports_sum_to_one,
       bool_and(conditions #> '{terms,0,footprint,sigma,0}' < conditions #> '{terms,0,footprint,sigma,1}') AS footprints
FROM m, granular.rules(model) WHERE rule_id > rule_count(model);

SELECT bool_and(granular.classify(classifier, t) = granular.classify(type1_classifier, t)) AS same_label,
       bool_and(labels[1] = granular.classify(classifier, t)) AS likeliest_first,
       bool_and(labels <@ granular.plausible_labels(classifier, t, 0.99)) AS nested,
       avg((band = ANY (labels))::int) BETWEEN 0.92 AND 0.99 AS covers,
       avg(cardinality(labels)) BETWEEN 1.05 AND 1.5 AS mostly_one
FROM m, t, granular.plausible_labels(classifier, t) labels;

SELECT bool_and(0 <= lower AND lower <= probability AND probability <= upper AND upper <= 1) AS ordered,
       avg(upper - lower) BETWEEN 0.01 AND 0.8 AS informative
FROM m, t, unnest(ARRAY[classifier, published_classifier]) WITH ORDINALITY u(each, n), granular.probabilities(each, t)
GROUP BY n ORDER BY n;

SELECT bool_and(each::text::granular.model::text = each::text AND each::jsonb::granular.model::text = each::text) AS round_trips
FROM m, unnest(ARRAY[model, published, classifier, published_classifier]) each;

SELECT granular.summary(jsonb_set(model::jsonb, '{type2,rules,0,intercept}', '[-1, 1]')::granular.model) -> 'notes' AS edited FROM m;

SELECT call, outcome(format('SELECT granular.%s FROM m, t', call)) FROM unnest(ARRAY[
  'predict_interval(type1, t)', 'predict_interval(classifier, t)', 'predict_interval(published, t, 0.9)',
  'predict_interval(model, t, 0)', 'predict_interval(model, t, 1)', 'predict_interval(model, t, ''NaN'')',
  'plausible_labels(type1_classifier, t)', 'plausible_labels(model, t)',
  'plausible_labels(published_classifier, t, 0.9)', 'plausible_labels(classifier, t, 90)']) call;

-- A tiny group is unbounded, and does not sink the others.
CREATE TABLE groups AS SELECT count(*) AS rows,
  granular.fit_regressor(r, 'y', '{"coverage": 0.95, "inputs": ["x", "z"]}') AS model,
  granular.fit_classifier(r, 'z', '{"coverage": 0.95, "inputs": ["x"]}') AS classifier
FROM (SELECT id, x, z, y - 10 AS y FROM t) r GROUP BY width_bucket(id, ARRAY[2, 4, 19]);
SELECT rows, finite(lower) OR finite(upper) AS bounded,
       finite((granular.predict_interval(model, ROW(1, 3), 0.5)).upper) AS bounded_at_half,
       granular.summary(model) -> 'notes' AS notes
FROM groups, granular.predict_interval(model, ROW(1, 3)) ORDER BY rows;
SELECT rows, (SELECT count(*) FROM granular.rules(model)) AS rules,
       cardinality(granular.plausible_labels(classifier, ROW(1))) AS labels
FROM groups WHERE rows < 10 ORDER BY rows;

SELECT e -> 'coverage' AS coverage, e -> 'mean_width' AS mean_width, e -> 'interval_score' AS score
FROM (SELECT granular.evaluate(model, t) AS e FROM groups, t WHERE rows = 2) s;
SELECT granular.evaluate(each, t) ? 'coverage' AS pooled_with_type1 FROM m, t, unnest(ARRAY[model, type1]) each;

-- Gaps, categories and arrays.
CREATE TABLE mixed AS SELECT id, nullif(x, 5) AS x, CASE WHEN id % 9 = 0 THEN 'NaN' ELSE z END AS z,
  nullif((ARRAY['gas', 'oil', ''])[1 + id % 3], '') AS fuel, CASE WHEN id <> 8 THEN ARRAY[id % 2, id % 5] END AS pair,
  CASE id WHEN 1 THEN NULL WHEN 2 THEN 'infinity' ELSE y + 20 * (id % 3) + 5 * (id % 5) END AS y
FROM t;
SELECT (counts_of(model)).skipped, avg((y BETWEEN lower AND upper)::int) BETWEEN 0.87 AND 0.99 AS covers,
       avg(upper - lower) < 8 AS narrow
FROM (SELECT granular.fit_regressor(r, 'y', '{"coverage": 0.9}') AS model FROM mixed r) f, mixed r,
     granular.predict_interval(model, r) GROUP BY 1;

SELECT bool_and(rule ~ 'expect [0-9.]+% below to [0-9.]+% above') AS relative
FROM (SELECT granular.fit_regressor(t, 'y', '{"coverage": 0.9, "target_scale": "log"}') AS model FROM t) f,
     granular.rules(model) WHERE rule_id > rule_count(model);

SELECT options, split_part(outcome($$SELECT granular.summary(granular.fit_regressor(t, 'y', $1::jsonb)) ->> 'method' FROM t$$, options), E'\n', 1) AS outcome
FROM unnest(ARRAY['{"coverage": 0.5}', '{"coverage": 0.49}', '{"coverage": 1}', '{"coverage": 90}', '{"coverage": "0.9"}',
  '{"method": "it2_variatoin"}', '{"method": "gt2_constant", "footprint": false}', '{"footprint": false}',
  '{"method": "fggca", "coverage": 0.9}', '{"published": true, "coverage": 0.9}', '{"coverage": 0.9, "iterations": 5}',
  '{"method": "gt2_scaled", "secondary_sigma": 0.2}']
  || ARRAY(SELECT format('{"published": true, "method": %s}', rest) FROM unnest(ARRAY[
  '"it2_variation", "iterations": 1, "rules": 2', '"it2_variation", "iterations": 2147483647', '"it2_variation", "radius": 2',
  '"it2_variation", "secondary_sigma": 0.2', '"it2_variation", "max_rules": 3', '"it2_variation", "rules": 256',
  '"it2_two_sample_subtractive", "rules": 3', '"gt2_constant", "iterations": 5', '"gt2_constant", "secondary_sigma": 0',
  '"gt2_constant", "secondary_sigma": 1']) rest)) options;
SELECT outcome($$SELECT granular.fit_clusters(t, '{"coverage": 0.9}') FROM t$$) AS clusters;

\i :srcdir/sql/include/end.sql
