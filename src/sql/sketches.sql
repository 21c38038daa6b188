CREATE TYPE granular.sketch;

CREATE FUNCTION granular._sketch_in(cstring) RETURNS granular.sketch
  AS 'MODULE_PATHNAME', 'granular_sketch_in' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION granular._sketch_out(granular.sketch) RETURNS cstring
  AS 'MODULE_PATHNAME', 'granular_sketch_out' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION granular._sketch_recv(internal) RETURNS granular.sketch
  AS 'MODULE_PATHNAME', 'granular_sketch_recv' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION granular._sketch_send(granular.sketch) RETURNS bytea
  AS 'MODULE_PATHNAME', 'granular_sketch_send' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;

-- Uncompressed, since compressing a sample takes longer than drawing it.
CREATE TYPE granular.sketch (
  INPUT = granular._sketch_in, OUTPUT = granular._sketch_out,
  RECEIVE = granular._sketch_recv, SEND = granular._sketch_send,
  STORAGE = external
);
COMMENT ON TYPE granular.sketch IS
  'all that a fit needs of some rows; it holds a sample of those rows as they are';

CREATE FUNCTION granular._sketch_rows_step(internal, "row" record, options jsonb) RETURNS internal
  AS 'MODULE_PATHNAME', 'granular_sketch_rows_step' LANGUAGE c IMMUTABLE PARALLEL SAFE COST 10;
CREATE FUNCTION granular._sketch_rows_finish(internal) RETURNS granular.sketch
  AS 'MODULE_PATHNAME', 'granular_fit_serialize' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
CREATE AGGREGATE granular.sketch_rows("row" record, options jsonb) (
  SFUNC = granular._sketch_rows_step, STYPE = internal, SSPACE = 8000000,
  COMBINEFUNC = granular._fit_combine,
  SERIALFUNC = granular._fit_serialize, DESERIALFUNC = granular._fit_deserialize,
  FINALFUNC = granular._sketch_rows_finish, PARALLEL = SAFE
);
COMMENT ON AGGREGATE granular.sketch_rows(record, jsonb) IS
  'the sketch of these rows; the options are those of a fit, with "task" and "target"';

-- Citus splits an aggregate that has one argument, a COMBINEFUNC and a state of a real type.
CREATE FUNCTION granular._merge_step(granular.sketch, granular.sketch) RETURNS granular.sketch
  AS 'MODULE_PATHNAME', 'granular_merge_step' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 10000;
CREATE AGGREGATE granular.merge(sketch granular.sketch) (
  SFUNC = granular._merge_step, STYPE = granular.sketch, SSPACE = 8000000,
  COMBINEFUNC = granular._merge_step, PARALLEL = SAFE
);
COMMENT ON AGGREGATE granular.merge(granular.sketch) IS 'the sketch of all the sketches'' rows';

CREATE FUNCTION granular.fit(sketch granular.sketch) RETURNS granular.model
  AS 'MODULE_PATHNAME', 'granular_fit' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 10000;
COMMENT ON FUNCTION granular.fit(granular.sketch) IS
  'the model that a fit_* aggregate gives on all the rows of a sketch';

