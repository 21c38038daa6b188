-- Damaged models are refused on the way in.
\getenv srcdir PG_ABS_SRCDIR
\i :srcdir/sql/include/begin.sql

SELECT text, outcome('SELECT $1::granular.model', text)
FROM unnest(ARRAY['', 'model', '{"format": 1', '{} {}', '[]', 'null', '{}', '{"format": 99}',
  '{"format": NaN}', '{"format": 1e999}', '{"task": "\u0000"}', '{"task": "\ud800"}']) text;
SELECT outcome('SELECT $1::granular.model', repeat('[', 100000)) AS deep;

CREATE TABLE sound AS SELECT $${
  "format": 1, "task": "regressor", "target": {"name": "y"},
  "inputs": [{"name": "x"}, {"name": "fuel", "kind": "category", "levels": ["gas", "oil"]}],
  "features": [{"input": 0, "range": [0, 9]}, {"input": 1, "kind": "levels", "levels": ["oil"]}],
  "rules": [{"terms": [{"feature": 0, "center": 1, "sigma": 2}], "lines": [{"slopes": [1, 2]}]}]
}$$::jsonb AS document;
SELECT granular.predict(document::granular.model, ROW(3, 'oil')) FROM sound;

-- NULL removes the part. The cast from jsonb and the text input make the same checks.
SELECT path, value, by_text = by_cast AS alike, split_part(by_cast, E'\n', 1) AS outcome FROM sound, (VALUES
  ('{task}', NULL), ('{task}', '"classifier"'), ('{rule}', '[]'), ('{published}', '1'),
  ('{target,scale}', '0'), ('{target,range}', '[2, 1]'), ('{target,name}', '7'),
  ('{inputs}', '[]'), ('{inputs,0,name}', '"fuel"'), ('{inputs,0,used}', 'false'),
  ('{inputs,0,unit}', '"dates"'), ('{inputs,0}', '{"name": "x", "kind": "array", "length": 2147483647}'),
  ('{inputs,1,levels}', '["oil", "oil"]'), ('{features,0,input}', '2'), ('{features,0,input}', '-1'),
  ('{features,0,input}', '0.5'), ('{features,0,input}', '1'), ('{features,0,element}', '1'),
  ('{features,0,reach}', '[1, 2]'), ('{features,1,levels}', '["peat"]'),
  ('{rules}', '[]'), ('{rules}', '{}'), ('{rules,0,terms,0,feature}', '2'),
  ('{rules,0,terms,0,sigma}', '0'), ('{rules,0,terms,0,sigma}', NULL),
  ('{rules,0,terms,0,center}', '"NaN"'), ('{rules,0,terms,1}', '{"feature": 0, "sigma": 1}'),
  ('{rules,0,log_weight}', '1e60'), ('{rules,0,lines}', NULL), ('{rules,0,lines,0,slopes}', '[1]'),
  ('{rules,0,lines,0,slopes,1}', 'null'),
  ('{novelty}', '{"granules": [{"center": [0], "sigma": [1]}], "stretch": [1], "usual": 1, "rare": 2}'),
  ('{training}', '{"options": {"rules": 0}, "rows_seen": 1, "rows_skipped": 0, "rows_used": 1}')
) v (path, value),
  jsonb_set_lax(document, path::text[], value::jsonb, true, 'delete_key') damaged,
  outcome('SELECT $1::jsonb::granular.model', damaged::text) by_cast,
  outcome('SELECT $1::granular.model', damaged::text) by_text;

\i :srcdir/sql/include/end.sql
