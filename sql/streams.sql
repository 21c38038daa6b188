\set SHOW_CONTEXT never
SET timezone = 'UTC';
CREATE SCHEMA streams;
SET search_path = streams;

CREATE TABLE feed (id bigserial PRIMARY KEY, k int, a float8, b numeric, note text,
                   at timestamptz DEFAULT now());
-- Readings that repeat exactly, and spread evenly over 0 to 2.
CREATE FUNCTION wobble(i int, step float8) RETURNS float8 RETURN 1 + sin(i * step);

-- Bad arguments
SELECT granular.create_stream('', 'feed');
SELECT granular.create_stream('s', NULL);
CREATE VIEW recent AS SELECT * FROM feed;
SELECT granular.create_stream('s', 'recent');
DROP VIEW recent;
SELECT granular.create_stream('s', 'feed', inputs => '{a,c}');
SELECT granular.create_stream('s', 'feed', inputs => '{a,note}');
SELECT granular.create_stream('s', 'feed', inputs => '{a,NULL}');
SELECT granular.create_stream('s', 'feed', inputs => '{a}', options => '{"inputs": ["b"]}');
SELECT granular.create_stream('s', 'feed', per => '{k,k}');
SELECT granular.create_stream('s', 'feed', row_key => '{idd}');
SELECT granular.create_stream('s', 'feed', backfill_by => 'id; DROP TABLE feed');
SELECT granular.create_stream('s', 'feed', options => '{"keep_event": 5}');
SELECT granular.create_stream('s', 'feed', options => '{"keep_events": -1}');
SELECT granular.create_stream('s', 'feed', options => '{"max_keys": 5}');
SELECT granular.stream_model('s');
SELECT granular.flush_stream(NULL);

-- By default the inputs are the numbers that are no keys.
SELECT granular.create_stream('s', 'feed', per => '{k}', options => '{"max_keys": 3}');
SELECT granular.create_stream('s', 'feed');
SELECT * FROM granular.streams;
SELECT granular.stream_model('s', '{"k": 1}') IS NULL AS no_row_yet,
       granular.stream_model('s', NULL) IS NULL AS no_key;
SELECT granular.stream_model('s');
SELECT granular.stream_model('s', '{"k": 1, "j": 2}');
SELECT granular.stream_model('s', '{"k": "one"}');

-- Asking during warm-up
INSERT INTO feed (k, a, b) VALUES (1, 1, 1);
SELECT granular.anomaly(m, f), granular.assign(m, f), granular.summary(m) -> 'rows_seen' AS seen,
       (SELECT count(*) FROM granular.stream_events('s')) AS events
FROM feed f, granular.stream_model('s', '{"k": 1.0}') m;

-- Bad readings are skipped and counted. NULL is a key, and the fourth key is one too many.
INSERT INTO feed (k, a, b) VALUES (1, NULL, 1), (1, 'NaN', 1), (1, 1e300, 1), (1, 1, 1e400),
                                  (1, 1, 'Infinity'), (NULL, NULL, NULL), (3, 1, 1), (4, 1, 1);
INSERT INTO feed (k, a, b) VALUES (4, 1, 1), (3, 1, 1);
SELECT keys, rows_seen, rows_skipped, rows_over_limit FROM granular.streams;
SELECT key, granular.summary(model) -> 'rows_seen' AS seen
FROM granular.stream_models('s') ORDER BY key;

-- Forgetting a key makes room for another.
SELECT granular.reset_stream('s', '{"k": 1}');
INSERT INTO feed (k, a, b) VALUES (4, 1, 1);
SELECT keys, rows_seen, rows_skipped, rows_over_limit FROM granular.streams;
SELECT granular.reset_stream('s');
SELECT keys, rows_seen, rows_skipped, rows_over_limit FROM granular.streams;

-- A stray point is an anomaly and no cluster. Its event shows at once, and gets an id when settled.
TRUNCATE feed RESTART IDENTITY;
INSERT INTO feed (k, a, b)
SELECT 7, CASE i WHEN 800 THEN 900 ELSE wobble(i, 1) + wobble(i, 2.3) END, wobble(i, 5.1) + wobble(i, 0.7)
FROM generate_series(1, 1000) i;
SELECT granular.flush_stream('s');
SELECT max(event_id) AS last FROM granular.stream_events('s') \gset
BEGIN;
INSERT INTO feed (k, a, b) VALUES (7, 20, 2);
SELECT event_id IS NOT NULL AS settled, key, kind, row_key, score > 3 AS high,
       split_part(reason, ';', 1) AS reason
FROM granular.stream_events('s') WHERE (row_key ->> 'id')::int >= 800;
SELECT count(*) FROM granular.stream_events('s', :last);
COMMIT;
SELECT granular.flush_stream('s');
SELECT event_id - :last AS step, row_key, e.at - f.at < '1 minute' AS timely
FROM granular.stream_events('s', :last) e JOIN feed f ON f.id = (e.row_key ->> 'id')::int;

-- Renames are followed, and drops refused.
ALTER TABLE feed RENAME a TO "Area, m²";
ALTER TABLE feed RENAME k TO "it's ""then""";
ALTER TABLE feed RENAME TO "<b>";
ALTER TABLE "<b>" DROP COLUMN b;
ALTER TABLE "<b>" DROP COLUMN note;
INSERT INTO "<b>" VALUES (DEFAULT, 7, -70, 2);
SELECT source, inputs, per, active, rows_seen FROM granular.streams;
SELECT key, split_part(reason, ';', 1) AS reason FROM granular.stream_events('s')
WHERE row_key = '{"id": 1002}';
SELECT granular.anomaly(model, t) > 3 AS strange FROM granular.stream_models('s'), "<b>" t
WHERE id = 1002;

-- Only the newest events are kept, and a poller is told if it missed some.
SELECT granular.create_stream('it''s "odd"; --', '"<b>"', backfill_by => 'id',
                              per => '{"it''s \"then\""}', options => '{"keep_events": 2}');
INSERT INTO "<b>" SELECT 2000 + i, 7, 1000 ^ i, 2 FROM generate_series(1, 5) i;
SELECT row_key FROM granular.stream_events('it''s "odd"; --');
SELECT granular.flush_stream('it''s "odd"; --');
SELECT event_id, row_key FROM granular.stream_events('it''s "odd"; --', 3);
SELECT event_id, row_key FROM granular.stream_events('it''s "odd"; --', 2);
-- A reset withdraws the events, and ids go on.
SELECT granular.reset_stream('it''s "odd"; --');
INSERT INTO "<b>" SELECT 3000 + i, 7, wobble(i, 1) + wobble(i, 2.3), 2 FROM generate_series(1, 200) i;
SELECT granular.flush_stream('it''s "odd"; --');
SELECT min(event_id) > 5 AS new_ids FROM granular.stream_events('it''s "odd"; --');
SELECT granular.drop_stream('it''s "odd"; --');

-- Keys of any type come back as JSON that finds them again, under any settings.
CREATE TYPE mood AS ENUM ('calm');
CREATE TABLE typed (t text, n numeric, f float4, u uuid, d date, z timestamptz, m mood, o bool,
                    c char(4), r int[], x int, running bool, state text);
SELECT granular.create_stream('typed', 'typed', per => '{t,n,f,u,d,z,m,o,c,r}',
                              options => '{"label": "state"}');
INSERT INTO typed
SELECT 'a "b"', n, 'NaN', md5('')::uuid, '2024-02-29', '2024-02-29 12:00+01', 'calm', true, 'ab',
       '{1,2}', 5, true, 'idle'
FROM unnest('{1.50, 1.5}'::numeric[]) n;
INSERT INTO typed (t, x, running) VALUES (repeat('long', 300), 1, true);
SET timezone = 'Asia/Tokyo';
SELECT jsonb_pretty(key), granular.summary(granular.stream_model('typed', key)) -> 'rows_seen' AS seen,
       granular.classify(model, ROW(5, true))
FROM granular.stream_models('typed');
SELECT inputs, keys, rows_seen, rows_over_limit FROM granular.streams WHERE stream = 'typed';

-- Dropping the sources leaves nothing behind.
DROP TABLE "<b>", typed;
SELECT count(*) FROM pg_class WHERE relnamespace = 'streams'::regnamespace;
SELECT count(*) FROM granular.streams;
DROP TYPE mood;
DROP FUNCTION wobble;
DROP SCHEMA streams;
