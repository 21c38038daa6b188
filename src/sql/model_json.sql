-- to_json, to_jsonb and their kin look for a cast to json, and without one make a model a string.
CREATE FUNCTION granular._model_to_json(model granular.model) RETURNS json
  IMMUTABLE STRICT PARALLEL SAFE RETURN model::text::json;
COMMENT ON FUNCTION granular._model_to_json(granular.model) IS 'the cast of a model to json';

CREATE CAST (granular.model AS json) WITH FUNCTION granular._model_to_json(granular.model)
  AS ASSIGNMENT;
COMMENT ON CAST (granular.model AS json) IS 'a model''s text form, as a JSON object';

CREATE CAST (json AS granular.model) WITH INOUT AS ASSIGNMENT;
COMMENT ON CAST (json AS granular.model) IS 'reads and checks a model''s JSON';
