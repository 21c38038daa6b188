-- A stream named s is these objects, all belonging to the owner of its source:
--   trigger granular_stream_s  captures inserts
--   trigger granular_define_s  never fires; it holds the definition and lists the columns
--   trigger granular_moves_s   on a partitioned source, tells a moved row from an inserted one
--   table   granular_stream_s  in the schema of the source: models, pending rows and events
-- They are ordinary objects, so their owner can dump and restore them.

CREATE TYPE granular._stream_entry AS (
  lane bigint, part smallint, "position" bigint, at timestamptz, data bytea
);
COMMENT ON TYPE granular._stream_entry IS 'internal: a row of the table of a stream';

CREATE FUNCTION granular._stream_trigger() RETURNS trigger
  AS 'MODULE_PATHNAME', 'granular_stream_trigger' LANGUAGE c;
COMMENT ON FUNCTION granular._stream_trigger() IS 'internal: notes inserted rows for a stream';

-- Both views go through pg_depend, whose index finds the few rows among many tables and triggers.
CREATE VIEW granular._stream_triggers AS
SELECT substr(t.tgname, length('granular_stream_') + 1) COLLATE "default" AS stream,
       t.tgrelid::regclass AS source, t.tgname, c.relnamespace::regnamespace AS schema,
       c.relowner::regrole AS owner
FROM pg_depend d JOIN pg_trigger t ON t.oid = d.objid JOIN pg_class c ON c.oid = t.tgrelid
WHERE d.refclassid = 'pg_proc'::regclass AND d.classid = 'pg_trigger'::regclass
  AND d.refobjid = 'granular._stream_trigger()'::regprocedure
  AND t.tgparentid = 0 AND starts_with(t.tgname, 'granular_stream_') AND c.relpersistence <> 't';
COMMENT ON VIEW granular._stream_triggers IS 'internal: the capturing trigger of each stream';

CREATE VIEW granular._stream_tables AS
SELECT c.oid::regclass AS stream_table, c.relname, c.relnamespace::regnamespace AS schema,
       c.relowner::regrole AS owner, t.source
FROM pg_depend d JOIN pg_class c ON c.oid = d.objid AND c.reloftype = d.refobjid
LEFT JOIN granular._stream_triggers t
  ON (t.tgname, t.schema, t.owner) = (c.relname, c.relnamespace, c.relowner)
WHERE d.refclassid = 'pg_type'::regclass AND d.classid = 'pg_class'::regclass
  AND d.refobjid = 'granular._stream_entry'::regtype;
COMMENT ON VIEW granular._stream_tables IS 'internal: the table of each stream, and its source';
GRANT SELECT ON granular._stream_triggers, granular._stream_tables TO PUBLIC;

CREATE FUNCTION granular._stream_source(stream text) RETURNS regclass
  AS 'MODULE_PATHNAME', 'granular_stream_source' LANGUAGE c STABLE;
COMMENT ON FUNCTION granular._stream_source(text) IS 'internal: the table that feeds a stream';

-- Creating and dropping

CREATE FUNCTION granular._define_stream(source regclass, inputs text[], per text[], row_key text[],
                                        backfill_by text, options jsonb)
  RETURNS TABLE (columns text[], definition text)
  AS 'MODULE_PATHNAME', 'granular_define_stream' LANGUAGE c STABLE ROWS 1;
COMMENT ON FUNCTION granular._define_stream(regclass, text[], text[], text[], text, jsonb)
  IS 'internal: checks the arguments of create_stream, and chooses the columns';

CREATE FUNCTION granular._backfill_stream(stream text, source regclass, backfill_by text)
  RETURNS void AS 'MODULE_PATHNAME', 'granular_backfill_stream' LANGUAGE c STRICT;
COMMENT ON FUNCTION granular._backfill_stream(text, regclass, text)
  IS 'internal: learns the rows that a new stream finds in its source';

CREATE FUNCTION granular._lock_stream_source(source regclass, mode text) RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  class pg_class := (SELECT c FROM pg_class c WHERE c.oid = source);
BEGIN
  IF class.oid IS NULL OR class.relkind NOT IN ('r', 'p') OR class.relpersistence = 't'
     OR class.reloftype = 'granular._stream_entry'::regtype THEN
    RAISE wrong_object_type USING MESSAGE = format('%s cannot be the source of a stream', source),
      HINT = 'Use an ordinary or partitioned table that is not temporary.';
  ELSIF NOT pg_has_role(class.relowner, 'USAGE') THEN
    RAISE insufficient_privilege USING MESSAGE = format('must be owner of table %s', source),
      HINT = 'Only the owner of a table creates or drops its streams.';
  END IF;
  EXECUTE format('LOCK TABLE %s IN %s MODE', source,
                 CASE mode WHEN 'drop' THEN 'ACCESS EXCLUSIVE' ELSE 'SHARE ROW EXCLUSIVE' END);
END $$;
COMMENT ON FUNCTION granular._lock_stream_source(regclass, text)
  IS 'internal: checks and locks a table before a stream is created on it or dropped';

-- For pg_dump --enable-row-security by a role that may read the whole source anyway. pg_dump refuses
-- to read views.
CREATE FUNCTION granular._admit_stream_backups(stream_table regclass) RETURNS void
LANGUAGE plpgsql STRICT SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  EXECUTE format(
    'CREATE POLICY backups ON %s FOR SELECT TO pg_read_all_data USING (tableoid IN ('
    '  SELECT s.oid FROM pg_class s JOIN pg_class c USING (relnamespace, relowner)'
    '  JOIN pg_trigger t ON t.tgrelid = c.oid AND t.tgname = s.relname AND t.tgparentid = 0'
    '  WHERE s.relname = %L AND NOT row_security_active(c.oid)))',
    stream_table, (SELECT relname FROM pg_class WHERE oid = stream_table));
END $$;
COMMENT ON FUNCTION granular._admit_stream_backups(regclass)
  IS 'internal: lets pg_read_all_data dump the table of a stream';

CREATE FUNCTION granular._create_stream_table(stream text, source regclass) RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  class pg_class := (SELECT c FROM pg_class c WHERE c.oid = source);
  name text := format('%s.%I', class.relnamespace::regnamespace, 'granular_stream_' || stream);
BEGIN
  -- Vacuum comes often, since most rows live for a moment, and never truncates, which would lock
  -- writers out.
  EXECUTE format(
    'CREATE TABLE %s OF granular._stream_entry'
    ' (data NOT NULL, CONSTRAINT %I PRIMARY KEY (lane, part, "position", at)) USING heap'
    ' WITH (autovacuum_vacuum_scale_factor = 0.05, autovacuum_vacuum_threshold = 1000,'
    '       vacuum_truncate = off, toast.vacuum_truncate = off)',
    name, 'granular_index_' || stream);
  -- Row security keeps a GRANT ON ALL TABLES from revealing the rows.
  EXECUTE format(
    'ALTER TABLE %s ALTER data SET STORAGE external, ALTER data SET STATISTICS 0,'
    ' ENABLE ROW LEVEL SECURITY', name);
  PERFORM granular._admit_stream_backups(name::regclass);
  EXECUTE format('COMMENT ON TABLE %s IS %L', name,
                 'the models, pending rows and events of a granular stream; do not change it');
  EXECUTE format('ALTER TABLE %s OWNER TO %s', name, class.relowner::regrole);
END $$;
COMMENT ON FUNCTION granular._create_stream_table(text, regclass)
  IS 'internal: creates the table of a stream';

CREATE FUNCTION granular.create_stream(stream text, source regclass, inputs text[] DEFAULT NULL,
                                       per text[] DEFAULT NULL, row_key text[] DEFAULT NULL,
                                       backfill_by text DEFAULT NULL, options jsonb DEFAULT '{}')
RETURNS void LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  plan record;
  create_trigger text :=
    'CREATE TRIGGER %1$I AFTER %3$s ON %2$s FOR EACH %4$s'
    ' EXECUTE FUNCTION granular._stream_trigger(%5$s); ALTER TABLE %2$s %6$s TRIGGER %1$I';
BEGIN
  IF coalesce(octet_length(stream), 0) NOT BETWEEN 1 AND 47 THEN
    RAISE invalid_parameter_value USING MESSAGE = 'the name of a stream must have 1 to 47 bytes',
      HINT = 'It becomes part of the names of a table and of triggers.';
  ELSIF source IS NULL THEN
    RAISE invalid_parameter_value USING MESSAGE = 'the source of a stream must not be NULL',
      HINT = 'Pass the name of a table.';
  END IF;
  PERFORM granular._lock_stream_source(source, 'create');
  IF EXISTS (SELECT FROM granular._stream_triggers t WHERE t.stream = create_stream.stream) THEN
    RAISE duplicate_object USING MESSAGE = format('stream "%s" already exists', stream),
      HINT = 'Choose another name, or call granular.drop_stream first.';
  END IF;

  row_key := coalesce(row_key, ARRAY(
    SELECT a.attname FROM pg_constraint c, unnest(c.conkey) WITH ORDINALITY k (attnum, place)
    JOIN pg_attribute a ON a.attrelid = source AND a.attnum = k.attnum
    WHERE c.conrelid = source AND c.contype = 'p' ORDER BY k.place)::text[]);
  SELECT * INTO plan
  FROM granular._define_stream(source, inputs, per, row_key, backfill_by, options);

  PERFORM granular._create_stream_table(stream, source);
  EXECUTE format(create_trigger, 'granular_define_' || stream, source,
                 (SELECT 'UPDATE OF ' || string_agg(quote_ident(c.name), ', ' ORDER BY c.place)
                  FROM unnest(plan.columns) WITH ORDINALITY c (name, place)),
                 'STATEMENT', quote_literal(plan.definition), 'DISABLE');
  -- ALWAYS, so that rows which arrive by logical replication are learned too.
  EXECUTE format(create_trigger, 'granular_stream_' || stream, source, 'INSERT', 'ROW', '',
                 'ENABLE ALWAYS');
  IF (SELECT relkind FROM pg_class WHERE oid = source) = 'p' THEN
    EXECUTE format(create_trigger, 'granular_moves_' || stream, source, 'DELETE', 'ROW', '',
                   'ENABLE ALWAYS');
  END IF;
  PERFORM granular._backfill_stream(stream, source, backfill_by);
END $$;
COMMENT ON FUNCTION granular.create_stream(text, regclass, text[], text[], text[], text, jsonb)
  IS 'from now on, learn every committed insert into the source: one model for each value of "per"';

-- Drops a stream's table, unless a stream still uses it or it is not the caller's to drop.
CREATE FUNCTION granular._drop_stream_table(name text, schema regnamespace) RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  unused regclass := (
    SELECT s.stream_table FROM granular._stream_tables s JOIN pg_namespace n ON n.oid = s.schema
    WHERE s.relname = name AND s.schema = _drop_stream_table.schema
      AND s.source IS NULL AND (pg_has_role(s.owner, 'USAGE') OR pg_has_role(n.nspowner, 'USAGE')));
BEGIN
  IF unused IS NOT NULL THEN
    EXECUTE format('DROP TABLE %s', unused);
  END IF;
END $$;
COMMENT ON FUNCTION granular._drop_stream_table(text, regnamespace)
  IS 'internal: drops the table of a stream that has lost its trigger';

CREATE FUNCTION granular._drop_stream(stream text, source regclass) RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp SET client_min_messages = warning AS $$
DECLARE
  prefix text;
BEGIN
  PERFORM granular._lock_stream_source(source, 'drop');
  FOREACH prefix IN ARRAY '{granular_stream_,granular_define_,granular_moves_}'::text[] LOOP
    EXECUTE format('DROP TRIGGER IF EXISTS %I ON %s', prefix || stream, source);
  END LOOP;
  PERFORM granular._drop_stream_table('granular_stream_' || stream, relnamespace)
  FROM pg_class WHERE oid = source;
END $$;
COMMENT ON FUNCTION granular._drop_stream(text, regclass)
  IS 'internal: drops the triggers and the table of a stream';

-- The source is found under the caller's search path.
CREATE FUNCTION granular.drop_stream(stream text) RETURNS void
  LANGUAGE sql RETURN granular._drop_stream(stream, granular._stream_source(stream));
COMMENT ON FUNCTION granular.drop_stream(text)
  IS 'removes a stream with its models and events, and leaves the source as it is';

-- Following the source. A dependency in the catalogs would not survive a dump. These run
-- for every role, and must not fail the commands of one that is barred from the schema or from its
-- objects.

CREATE FUNCTION granular._drop_streams_with_source() RETURNS event_trigger
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  IF NOT has_schema_privilege('granular', 'USAGE') THEN
    RETURN;
  ELSIF NOT (has_table_privilege('granular._stream_tables', 'SELECT') AND
             has_function_privilege('granular._drop_stream_table(text, regnamespace)', 'EXECUTE')) THEN
    RETURN;
  END IF;
  PERFORM granular._drop_stream_table(dropped.name, n.oid)
  FROM (SELECT address_names[1] AS schema, address_names[1:2] AS source, address_names[3] AS name
        FROM pg_event_trigger_dropped_objects()
        WHERE object_type = 'trigger' AND starts_with(address_names[3], 'granular_stream_')) dropped
  JOIN pg_namespace n ON n.nspname = dropped.schema
  WHERE dropped.source IN (SELECT address_names FROM pg_event_trigger_dropped_objects()
                           WHERE object_type = 'table');
END $$;
COMMENT ON FUNCTION granular._drop_streams_with_source()
  IS 'internal: drops the streams of a table that is dropped';
CREATE EVENT TRIGGER granular_drop_streams ON sql_drop
  EXECUTE FUNCTION granular._drop_streams_with_source();
COMMENT ON EVENT TRIGGER granular_drop_streams IS 'drops the streams of a table that is dropped';

-- Only a table that belonged to a source before the command follows it. Going by names afterwards
-- would let anyone claim a table by naming a trigger after it.
CREATE FUNCTION granular._move_streams_with_source() RETURNS event_trigger
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  command text;
BEGIN
  IF NOT has_schema_privilege('granular', 'USAGE') THEN
    RETURN;
  ELSIF NOT has_table_privilege('granular._stream_tables', 'SELECT') THEN
    RETURN;
  END IF;
  IF TG_EVENT = 'ddl_command_start' THEN
    PERFORM set_config('granular._sources',
                       coalesce(jsonb_object_agg(stream_table::oid, source::oid), '{}')::text, true)
    FROM granular._stream_tables WHERE source IS NOT NULL;
    RETURN;
  END IF;
  FOREACH command IN ARRAY ARRAY(
    SELECT format('ALTER TABLE %s %s', s.oid::regclass,
                  CASE WHEN s.relowner <> c.relowner THEN 'OWNER TO ' || c.relowner::regrole
                       ELSE 'SET SCHEMA ' || c.relnamespace::regnamespace END)
    FROM jsonb_each_text(nullif(current_setting('granular._sources', true), '')::jsonb) pair
    JOIN pg_class s ON s.oid = pair.key::oid AND s.reloftype = 'granular._stream_entry'::regtype
    JOIN pg_class c ON c.oid = pair.value::oid
    WHERE c.oid IN (SELECT objid FROM pg_event_trigger_ddl_commands())
      AND (s.relowner, s.relnamespace) <> (c.relowner, c.relnamespace))
  LOOP
    EXECUTE command;
  END LOOP;
END $$;
COMMENT ON FUNCTION granular._move_streams_with_source()
  IS 'internal: gives the table of a stream the new owner or schema of its source';
CREATE EVENT TRIGGER granular_note_streams ON ddl_command_start WHEN TAG IN ('ALTER TABLE')
  EXECUTE FUNCTION granular._move_streams_with_source();
COMMENT ON EVENT TRIGGER granular_note_streams IS 'notes which table belongs to which source';
CREATE EVENT TRIGGER granular_move_streams ON ddl_command_end WHEN TAG IN ('ALTER TABLE')
  EXECUTE FUNCTION granular._move_streams_with_source();
COMMENT ON EVENT TRIGGER granular_move_streams
  IS 'gives the table of a stream the new owner or schema of its source';

-- Reading. The rows of the caller's own transaction are known only to the leader of a parallel query.

CREATE FUNCTION granular.stream_model(stream text, key jsonb DEFAULT '{}') RETURNS granular.model
  AS 'MODULE_PATHNAME', 'granular_stream_model' LANGUAGE c STABLE PARALLEL RESTRICTED COST 1000;
COMMENT ON FUNCTION granular.stream_model(text, jsonb)
  IS 'the current model of one key of a stream, or NULL before its first row';

CREATE FUNCTION granular.stream_models(stream text) RETURNS TABLE (key jsonb, model granular.model)
  AS 'MODULE_PATHNAME', 'granular_stream_models' LANGUAGE c STABLE PARALLEL RESTRICTED ROWS 100;
COMMENT ON FUNCTION granular.stream_models(text) IS 'the current model of every key of a stream';

CREATE FUNCTION granular.stream_events(stream text, after bigint DEFAULT NULL)
  RETURNS TABLE (event_id bigint, key jsonb, at timestamptz, kind text, cluster_id bigint,
                 other_id bigint, row_key jsonb, score float8, reason text)
  AS 'MODULE_PATHNAME', 'granular_stream_events' LANGUAGE c STABLE PARALLEL RESTRICTED;
COMMENT ON FUNCTION granular.stream_events(text, bigint)
  IS 'anomalies and changes of clusters, oldest first; with "after", the settled ones of greater id';

CREATE FUNCTION granular.flush_stream(stream text) RETURNS void
  AS 'MODULE_PATHNAME', 'granular_flush_stream' LANGUAGE c;
COMMENT ON FUNCTION granular.flush_stream(text)
  IS 'settles every committed row that is still pending, so that its events get their ids';

CREATE FUNCTION granular.reset_stream(stream text, key jsonb DEFAULT NULL) RETURNS void
  AS 'MODULE_PATHNAME', 'granular_reset_stream' LANGUAGE c;
COMMENT ON FUNCTION granular.reset_stream(text, jsonb)
  IS 'forgets the model and the events of one key, or of all';

-- Status

CREATE FUNCTION granular._stream_description(stream text, source regclass)
  RETURNS TABLE (inputs text[], per text[], problem text)
  AS 'MODULE_PATHNAME', 'granular_stream_description' LANGUAGE c STABLE STRICT ROWS 1;
COMMENT ON FUNCTION granular._stream_description(text, regclass)
  IS 'internal: the columns of a stream, and why it cannot work';

CREATE FUNCTION granular._stream_counts(stream text, source regclass)
  RETURNS TABLE (keys bigint, rows_seen bigint, rows_skipped bigint, rows_over_limit bigint)
  AS 'MODULE_PATHNAME', 'granular_stream_counts' LANGUAGE c STABLE STRICT ROWS 1;
COMMENT ON FUNCTION granular._stream_counts(text, regclass)
  IS 'internal: the counts of a stream, pending rows included';

CREATE FUNCTION granular._stream_status(stream text, source regclass, OUT inputs text[],
                                        OUT per text[], OUT keys bigint, OUT rows_seen bigint,
                                        OUT rows_skipped bigint, OUT rows_over_limit bigint,
                                        OUT problem text)
LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  SELECT * INTO inputs, per, problem FROM granular._stream_description(stream, source);
  IF problem IS NOT NULL THEN
    RETURN;
  END IF;
  SELECT format('its trigger on %s is disabled', t.tgrelid::regclass) INTO problem
  FROM pg_trigger t
  WHERE t.tgname = 'granular_stream_' || stream AND t.tgenabled NOT IN ('A', 'O')
    AND (t.tgrelid = source OR source IN (SELECT pg_partition_ancestors(t.tgrelid)))
  ORDER BY t.oid;
  SELECT * INTO keys, rows_seen, rows_skipped, rows_over_limit
  FROM granular._stream_counts(stream, source);
EXCEPTION
  WHEN insufficient_privilege THEN NULL;
  WHEN data_exception OR object_not_in_prerequisite_state OR undefined_table THEN
    problem := SQLERRM;
END $$;
COMMENT ON FUNCTION granular._stream_status(text, regclass)
  IS 'internal: a row of granular.streams; one broken stream must not hide the others';

CREATE VIEW granular.streams AS
SELECT t.stream, t.source, s.inputs, s.per, s.problem IS NULL AS active, s.keys, s.rows_seen,
       s.rows_skipped, s.rows_over_limit, s.problem
FROM granular._stream_triggers t, granular._stream_status(t.stream, t.source) s;
GRANT SELECT ON granular.streams TO PUBLIC;
COMMENT ON VIEW granular.streams
  IS 'every stream and its counts, which are NULL for a role that may not read it';

