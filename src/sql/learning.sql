CREATE FUNCTION granular._fit_combine(internal, internal) RETURNS internal
  AS 'MODULE_PATHNAME', 'granular_fit_combine' LANGUAGE c IMMUTABLE PARALLEL SAFE;
CREATE FUNCTION granular._fit_serialize(internal) RETURNS bytea
  AS 'MODULE_PATHNAME', 'granular_fit_serialize' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION granular._fit_deserialize(bytea, internal) RETURNS internal
  AS 'MODULE_PATHNAME', 'granular_fit_deserialize' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION granular._fit_finish(internal) RETURNS granular.model
  AS 'MODULE_PATHNAME', 'granular_fit_finish' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;

-- Each aggregate exists with and without options, since an aggregate cannot have a default.
-- SSPACE is a full sample of ten columns; with less, hash aggregation would overrun work_mem.
DO $$
DECLARE
  name text;
  arguments text;
  about text;
BEGIN
  FOR name, arguments, about IN
    SELECT a.name, a.arguments || o.argument, a.about
    FROM (VALUES
      ('fit_regressor', '"row" record, target text', 'learns rules that predict a number'),
      ('fit_classifier', '"row" record, target text', 'learns rules that predict a label'),
      ('fit_clusters', '"row" record', 'finds the clusters among the rows')
    ) a (name, arguments, about), (VALUES (''), (', options jsonb')) o (argument)
  LOOP
    EXECUTE format($sql$
      CREATE FUNCTION granular._%1$s_step(internal, %2$s) RETURNS internal
        AS 'MODULE_PATHNAME', 'granular_%1$s_step' LANGUAGE c IMMUTABLE PARALLEL SAFE COST 10;
      CREATE AGGREGATE granular.%1$s(%2$s) (
        SFUNC = granular._%1$s_step, STYPE = internal, SSPACE = 8000000,
        COMBINEFUNC = granular._fit_combine,
        SERIALFUNC = granular._fit_serialize, DESERIALFUNC = granular._fit_deserialize,
        FINALFUNC = granular._fit_finish, PARALLEL = SAFE
      );
      COMMENT ON AGGREGATE granular.%1$s(%2$s) IS %3$L;
    $sql$, name, arguments, about);
  END LOOP;
END
$$;

