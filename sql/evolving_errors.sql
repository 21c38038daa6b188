\getenv srcdir PG_ABS_SRCDIR
\i :srcdir/sql/include/begin.sql
CREATE TABLE t AS
SELECT i AS id, i % 7 AS a, i % 2 = 0 AS flag, 'k' || i % 3 AS kind, ARRAY[i] AS list FROM generate_series(1, 200) i;
CREATE TABLE m AS SELECT granular.evolve(t ORDER BY id) AS model FROM t;

SELECT outcome(format('SELECT granular.evolve(t, %L) IS NOT NULL FROM t', options)) FROM unnest(ARRAY[
  '[]', '{"halflife": 100}', '{"seed": 1}', '{"half_life": 49}', '{"half_life": "300"}', '{"max_granules": 2147483647}',
  '{"max_granules": 8.5}', '{"resolution": 0}', '{"alert_above": -1}', '{"rho": 0.1}', '{"published": true, "half_life": 100}',
  '{"published": true, "epsilon": 0.6}', '{"published": true, "merge": "hul"}', '{"label": "kin"}', '{"ignore": ["b"]}',
  '{"inputs": []}', '{"inputs": ["kind"]}', '{"inputs": ["list"]}', '{"inputs": ["a", "a"]}',
  '{"inputs": ["a"], "label": "a"}', '{"ignore": ["a", "flag"]}', '{"alert_above": 4}'
]) options;

SELECT outcome(query) FROM unnest(ARRAY[
  $$SELECT granular.evolve(t, jsonb_build_object('half_life', 100 + id)) FROM t$$,
  $$SELECT granular.backtest(t, jsonb_build_object('half_life', 100 + id)) OVER () FROM t$$,
  $$SELECT granular.backtest(t, '{"half_life": 1}') OVER () FROM t$$,
  (SELECT format('SELECT granular.evolve(ROW(%s))', string_agg('1', ',')) FROM generate_series(1, 501)),
  $$SELECT granular.evolve_from(model, ARRAY[1, 2]) FROM m$$,
  $$SELECT granular.evolve_from(model, ARRAY(SELECT r FROM (SELECT 1 AS a) r)) FROM m$$,
  $$SELECT granular.evolve_from((SELECT granular.fit_regressor(t, 'a') FROM t), ARRAY(SELECT t FROM t))$$,
  $$SELECT granular.predict(model, t) FROM m, t$$,
  $$SELECT granular.probabilities(model, t) FROM m, t$$,
  $$SELECT granular.classify(model, t) FROM m, t$$,
  $$SELECT granular.assign(model, r) FROM m, (SELECT 1 AS a, 'maybe' AS flag) r$$
]) query;

-- A model that was edited by hand.
SELECT outcome(format('SELECT %L::granular.model IS NOT NULL', jsonb_set(model::jsonb, path::text[], value::jsonb)))
FROM m, (VALUES
  ('{options,half_life}', '1'), ('{options,published}', 'true'), ('{inputs}', '[]'), ('{inputs,1,name}', '"a"'),
  ('{inputs,2}', '{"name": "more"}'), ('{inputs,0,kind}', '"array"'), ('{rules}', '[]'), ('{state,labels}', '["a"]'),
  ('{state,distance,counts}', '[1]'), ('{state,deviation,usual}', '0'), ('{state,adaptive,rows}', '3'),
  ('{state,adaptive,radius}', '0'), ('{state,adaptive,granules}', '[]'), ('{state,adaptive,granules,0,weight}', '0'),
  ('{state,adaptive,granules,0,center}', '[1]'), ('{state,adaptive,granules,0,center,0}', '1e200'),
  ('{state,adaptive,granules,0,cluster}', '999'), ('{state,adaptive,granules,0,label}', '1'),
  ('{state,adaptive,granules,1,id}', '0'), ('{state,adaptive,rulers,0,spread}', '0'),
  ('{state,adaptive,clusters,0,variance,0}', '-1'), ('{options,half_life}', '5000')
) edit (path, value);

\i :srcdir/sql/include/end.sql
