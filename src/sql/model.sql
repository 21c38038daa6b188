CREATE TYPE granular.model;

CREATE FUNCTION granular._model_in(cstring) RETURNS granular.model
  AS 'MODULE_PATHNAME', 'granular_model_in' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION granular._model_out(granular.model) RETURNS cstring
  AS 'MODULE_PATHNAME', 'granular_model_out' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION granular._model_recv(internal) RETURNS granular.model
  AS 'MODULE_PATHNAME', 'granular_model_recv' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION granular._model_send(granular.model) RETURNS bytea
  AS 'MODULE_PATHNAME', 'granular_model_send' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;

-- Uncompressed, so that the digest at its start can be read without the rest.
CREATE TYPE granular.model (
  INPUT = granular._model_in, OUTPUT = granular._model_out,
  RECEIVE = granular._model_recv, SEND = granular._model_send,
  STORAGE = external
);
COMMENT ON TYPE granular.model IS 'a self-contained set of rules; its text form is JSON';

CREATE FUNCTION granular._model_from_jsonb(jsonb) RETURNS granular.model
  AS 'MODULE_PATHNAME', 'granular_model_from_jsonb' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION granular._model_to_jsonb(granular.model) RETURNS jsonb
  AS 'MODULE_PATHNAME', 'granular_model_to_jsonb' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
CREATE CAST (jsonb AS granular.model) WITH FUNCTION granular._model_from_jsonb(jsonb) AS ASSIGNMENT;
CREATE CAST (granular.model AS jsonb) WITH FUNCTION granular._model_to_jsonb(granular.model) AS ASSIGNMENT;

COMMENT ON FUNCTION granular._model_in(cstring) IS 'internal: reads and checks the JSON of a model';
COMMENT ON FUNCTION granular._model_out(granular.model) IS 'internal: writes a model as JSON';
COMMENT ON FUNCTION granular._model_recv(internal) IS 'internal: reads the binary form of a model';
COMMENT ON FUNCTION granular._model_send(granular.model)
  IS 'internal: writes the binary form of a model';
COMMENT ON FUNCTION granular._model_from_jsonb(jsonb) IS 'internal: the cast from jsonb to a model';
COMMENT ON FUNCTION granular._model_to_jsonb(granular.model)
  IS 'internal: the cast from a model to jsonb';
COMMENT ON CAST (jsonb AS granular.model) IS 'reads and checks the JSON of a model';
COMMENT ON CAST (granular.model AS jsonb) IS 'the JSON of a model';

