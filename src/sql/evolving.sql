CREATE FUNCTION granular._evolve_step(internal, "row" record) RETURNS internal
  AS 'MODULE_PATHNAME', 'granular_evolve_step' LANGUAGE c IMMUTABLE PARALLEL SAFE COST 20;
CREATE FUNCTION granular._evolve_step(internal, "row" record, options jsonb) RETURNS internal
  AS 'MODULE_PATHNAME', 'granular_evolve_step' LANGUAGE c IMMUTABLE PARALLEL SAFE COST 20;
CREATE FUNCTION granular._evolve_finish(internal) RETURNS granular.model
  AS 'MODULE_PATHNAME', 'granular_evolve_finish' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;

-- The result depends on the order of the rows, so there is no combine function. SSPACE is a model
-- of ten columns.
CREATE AGGREGATE granular.evolve("row" record) (
  SFUNC = granular._evolve_step, STYPE = internal, SSPACE = 50000,
  FINALFUNC = granular._evolve_finish, PARALLEL = SAFE
);
CREATE AGGREGATE granular.evolve("row" record, options jsonb) (
  SFUNC = granular._evolve_step, STYPE = internal, SSPACE = 50000,
  FINALFUNC = granular._evolve_finish, PARALLEL = SAFE
);
COMMENT ON AGGREGATE granular.evolve(record) IS 'learns an evolving model, row by row';
COMMENT ON AGGREGATE granular.evolve(record, jsonb) IS 'learns an evolving model, row by row';

CREATE FUNCTION granular.evolve_from(model granular.model, rows anyarray) RETURNS granular.model
  AS 'MODULE_PATHNAME', 'granular_evolve_from' LANGUAGE c IMMUTABLE PARALLEL SAFE COST 10000;
COMMENT ON FUNCTION granular.evolve_from(granular.model, anyarray)
  IS 'an evolving model after it has learned more rows';

CREATE TYPE granular.verdict AS (cluster_id bigint, anomaly float8, label text);
COMMENT ON TYPE granular.verdict IS 'what an evolving model makes of a row';

CREATE FUNCTION granular.backtest("row" record, options jsonb DEFAULT '{}') RETURNS granular.verdict
  AS 'MODULE_PATHNAME', 'granular_backtest' LANGUAGE c WINDOW IMMUTABLE PARALLEL SAFE COST 50;
COMMENT ON FUNCTION granular.backtest(record, jsonb)
  IS 'each row as judged by an evolving model that has learned only the rows before it';

