-- The planner passes a row's columns one by one where it can. Answers must not depend on that.
\getenv srcdir PG_ABS_SRCDIR
\i :srcdir/sql/include/begin.sql

CREATE FUNCTION line(intercept int) RETURNS granular.model IMMUTABLE RETURN format($${
  "format": 1, "task": "regressor", "target": {"name": "y"}, "inputs": [{"name": "x"}, {"name": "z"}],
  "rules": [{"lines": [{"intercept": %s, "slopes": [10, 1]}]}]}$$, intercept)::granular.model;
CREATE FUNCTION opaque(r anyelement) RETURNS anyelement LANGUAGE plpgsql AS 'BEGIN RETURN r; END';

-- The answers for the rows r of a FROM clause, as planned and with the row hidden from the planner.
CREATE FUNCTION both_forms(source text, OUT planned float8[], OUT hidden float8[]) LANGUAGE plpgsql AS $$
DECLARE
  query text := 'SELECT array_agg(p ORDER BY p) FROM (SELECT granular.predict(line(0), %s) AS p FROM %s) s';
BEGIN
  EXECUTE format(query, 'r', source) INTO planned;
  EXECUTE format(query, 'opaque(r)', source) INTO hidden;
END $$;

CREATE TABLE altered (gone text, x int, also_gone int);
INSERT INTO altered VALUES ('a', 1, 0), ('b', 2, 0);
ALTER TABLE altered DROP gone, DROP also_gone, ADD z numeric DEFAULT 5;

CREATE TABLE parted (x int, z int) PARTITION BY LIST (x);
CREATE TABLE part_1 PARTITION OF parted FOR VALUES IN (1);
CREATE TABLE part_2 (z int, gone int, x int);
ALTER TABLE part_2 DROP gone;
ALTER TABLE parted ATTACH PARTITION part_2 FOR VALUES IN (2);
INSERT INTO parted VALUES (1, 5), (2, 5);

CREATE TABLE parent (x int, z int);
CREATE TABLE child (extra text, z int, x int);
ALTER TABLE child INHERIT parent;
INSERT INTO parent VALUES (1, 5);
INSERT INTO child VALUES ('a', 5, 2);

CREATE VIEW computed AS SELECT 5 AS z, x FROM parted;
CREATE VIEW guarded WITH (security_barrier) AS SELECT * FROM altered;
CREATE TABLE nested AS SELECT a AS r FROM altered a UNION ALL SELECT NULL;

SELECT source, f.* FROM unnest(ARRAY[
  'altered r', 'parted r', 'parent r', 'computed r', 'guarded r', 'nested',
  '(VALUES (5, 1), (5, 2)) r (z, x)',
  '(SELECT x, z FROM part_1 UNION ALL SELECT x, z FROM part_2) r',
  '(SELECT x, max(z) AS z FROM parted GROUP BY x) r',
  '(part_1 FULL JOIN part_2 USING (x, z)) r',
  'unnest(ARRAY[1, 2], ARRAY[5, 5]) r (x, z)',
  'unnest(ARRAY(SELECT a FROM altered a)) r',
  'generate_series(1, 2) i, LATERAL (SELECT i AS x, 5 AS z) r',
  'generate_series(1, 3) i LEFT JOIN altered r ON x = i',
  'generate_series(1, 3) i LEFT JOIN parted r ON x = i',
  'generate_series(1, 3) i LEFT JOIN computed r ON x = i',
  'generate_series(2, 3) i FULL JOIN computed r ON x = i',
  'altered r GROUP BY r',
  'parted r GROUP BY r',
  'altered r GROUP BY ROLLUP (r)',
  'computed r GROUP BY GROUPING SETS ((r), ())']) source, both_forms(source) f;

-- Outside the select list.
SELECT x FROM altered r WHERE granular.predict(line(0), r) > 20;
SELECT x, (SELECT granular.predict(line(0), r)) AS in_a_subquery FROM parted r ORDER BY x;
SELECT granular.predict(line(0), r), count(*) FROM altered r GROUP BY 1 ORDER BY 1;
UPDATE altered r SET z = granular.predict(line(0), r) WHERE x = 1 RETURNING granular.predict(line(0), r);
INSERT INTO parted AS r VALUES (2, 7) RETURNING granular.predict(line(0), r);
CREATE TABLE scored (x int, z int, p float8 GENERATED ALWAYS AS (granular.predict(line(0), ROW(x, z))) STORED);
CREATE INDEX ON scored (granular.predict(line(100), ROW(x, z)));
INSERT INTO scored VALUES (1, 5), (2, 5);
SET enable_seqscan = off;
SELECT p FROM scored WHERE granular.predict(line(100), ROW(x, z)) = 125;
RESET enable_seqscan;

-- A function takes at most 100 arguments, so wider rows stay whole.
SELECT width, f.* FROM unnest('{97,98,99,100,300}'::int[]) width, both_forms((
  SELECT format('(SELECT %s, 1 AS x, 5 AS z OFFSET 0) r', string_agg('0 AS c' || i, ', '))
  FROM generate_series(3, width) i)) f;

-- One call site meets rows of changing types.
CREATE FUNCTION ask_each(VARIADIC queries text[]) RETURNS SETOF float8 LANGUAGE plpgsql AS $$
DECLARE
  query text;
  r record;
BEGIN
  FOREACH query IN ARRAY queries LOOP
    EXECUTE query INTO r;
    RETURN NEXT granular.predict(line(0), r);
  END LOOP;
END $$;
SELECT ask_each('SELECT 1 AS x, 5 AS z', 'SELECT 5 AS z, 2.0 AS x', $$SELECT 'a', '3' AS x, 5::real AS z$$);

CREATE TABLE changing AS SELECT 1 AS x, 5 AS z;
CREATE FUNCTION ask(r changing) RETURNS float8 LANGUAGE plpgsql AS
  'BEGIN RETURN granular.predict(line(0), r); END';
PREPARE ask_table AS SELECT granular.predict(line(0), r) AS planned, ask(r) AS in_plpgsql FROM changing r;
BEGIN;
EXECUTE ask_table;
ALTER TABLE changing RENAME x TO was_x;
ALTER TABLE changing RENAME z TO x;
ALTER TABLE changing RENAME was_x TO z;
EXECUTE ask_table;
ALTER TABLE changing ALTER x TYPE numeric USING x + 0.5;
EXECUTE ask_table;
COMMIT;

-- A record with no NULL is read in place, whatever the widths and the padding of its columns.
CREATE TABLE widths AS
SELECT i % 2 = 0 AS a, (i * 7 % 11)::int2 AS b, (i * 3 % 17)::float8 AS c, (i % 5)::float4 AS d,
       i % 13 * interval '1 hour' AS e, ('n' || i % 3)::name AS f, timetz '10:00+02' + i % 7 * interval '1 min' AS g,
       (i % 19)::int4 AS y, repeat('t', 1 + i % 2 * 200) AS h
FROM generate_series(1, 200) i;
SELECT count(DISTINCT model) AS models, min(rule_count(model::granular.model)) AS rules FROM (
  SELECT granular.fit_regressor(r, 'y', '{"rules": 2, "ignore": ["note"]}')::text AS model
  FROM (SELECT * FROM widths, (VALUES ('x'), (NULL)) n (note) OFFSET 0) r GROUP BY note
  UNION ALL
  SELECT granular.fit_regressor(r, 'y', '{"rules": 2, "ignore": ["note"]}')::text
  FROM (SELECT 'x' AS note, * FROM widths) r) fits;

-- Models that alternate from row to row, some stored out of line, and replaced in place.
CREATE TABLE models AS
SELECT i, jsonb_set(line(100 * i)::jsonb, '{target,name}', to_jsonb(repeat('y', 1 + i % 2 * 20000)))::granular.model AS model
FROM generate_series(0, 3) i;
CREATE VIEW alternating AS
SELECT array_agg(granular.predict((SELECT model FROM models WHERE i = x % 4), r) ORDER BY x) AS answers
FROM (SELECT generate_series(1, 8) AS x, 0 AS z) r;
TABLE alternating;
UPDATE models SET model = jsonb_set(model::jsonb, '{rules,0,lines,0,intercept}', '1000') WHERE i = 1;
TABLE alternating;

\i :srcdir/sql/include/end.sql
