CREATE FUNCTION granular._evaluate_combine(internal, internal) RETURNS internal
  AS 'MODULE_PATHNAME', 'granular_evaluate_combine' LANGUAGE c IMMUTABLE PARALLEL SAFE;
CREATE FUNCTION granular._evaluate_serialize(internal) RETURNS bytea
  AS 'MODULE_PATHNAME', 'granular_evaluate_serialize' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION granular._evaluate_deserialize(bytea, internal) RETURNS internal
  AS 'MODULE_PATHNAME', 'granular_evaluate_deserialize' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION granular._evaluate_finish(internal) RETURNS jsonb
  AS 'MODULE_PATHNAME', 'granular_evaluate_finish' LANGUAGE c IMMUTABLE PARALLEL SAFE;

-- SSPACE is a cluster model's full sample of ten columns and a few clusters.
DO $$
DECLARE
  arguments text;
BEGIN
  FOR arguments IN VALUES
    ('model granular.model, "row" record'), ('model granular.model, "row" record, label_column text')
  LOOP
    EXECUTE format($sql$
      CREATE FUNCTION granular._evaluate_step(internal, %1$s) RETURNS internal
        AS 'MODULE_PATHNAME', 'granular_evaluate_step' LANGUAGE c IMMUTABLE PARALLEL SAFE COST 100;
      CREATE AGGREGATE granular.evaluate(%1$s) (
        SFUNC = granular._evaluate_step, STYPE = internal, SSPACE = 1000000,
        COMBINEFUNC = granular._evaluate_combine,
        SERIALFUNC = granular._evaluate_serialize, DESERIALFUNC = granular._evaluate_deserialize,
        FINALFUNC = granular._evaluate_finish, PARALLEL = SAFE
      );
      COMMENT ON AGGREGATE granular.evaluate(%1$s) IS 'how well a model does on these rows';
    $sql$, arguments);
  END LOOP;
END
$$;

