-- Each limit can be reached, and one step past it is refused.
\getenv srcdir PG_ABS_SRCDIR
\i :srcdir/sql/include/begin.sql

SELECT inputs, outcome($$
  SELECT jsonb_array_length(granular.summary(granular.fit_regressor(t, 'y')) -> 'inputs')
  FROM (SELECT i AS x, array_fill(i, ARRAY[$1::int - 1]) AS v, i AS y FROM generate_series(1, 3) i) t $$, inputs)
FROM unnest('{2000,2001,100000}'::text[]) inputs;

SELECT labels, outcome($$
  SELECT jsonb_array_length(granular.summary(granular.fit_classifier(t, 'y', '{"rules": 1}')) -> 'labels')
  FROM (SELECT 1 AS x, generate_series(1, $1::bigint) AS y) t $$, labels)
FROM unnest('{256,257,1000000000000}'::text[]) labels;

SELECT bytes, outcome($$
  SELECT length(granular.classify(granular.fit_classifier(t, 'y'), ROW(1)))
  FROM (SELECT 1 AS x, repeat('a', $1::int) AS y) t $$, bytes)
FROM unnest('{1000,1001}'::text[]) bytes;

SELECT rules, outcome($$
  SELECT rule_count(jsonb_build_object('format', 1, 'task', 'regressor', 'inputs', '[]'::jsonb,
    'target', '{"name": "y"}'::jsonb, 'rules', jsonb_agg('{"lines": [{}]}'::jsonb))::granular.model)
  FROM generate_series(1, $1::int) $$, rules)
FROM unnest('{256,257}'::text[]) rules;

-- More rules than the rows can carry gives fewer, with a note.
SELECT rule_count(model) <= 5 AS fewer, jsonb_array_length(granular.summary(model) -> 'notes') AS notes
FROM (SELECT granular.fit_regressor(t, 'y', '{"rules": 256}') AS model
      FROM (SELECT i AS x, i * i AS y FROM generate_series(1, 5) i) t) m;

SELECT outcome($$
  SELECT granular.fit_regressor(t, 'y', '{"published": true, "radius": 0.001}')
  FROM (SELECT i AS x, i AS y FROM generate_series(1, 300) i) t $$) AS published;

\i :srcdir/sql/include/end.sql
