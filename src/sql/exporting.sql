CREATE FUNCTION granular.export(model granular.model, format text) RETURNS text
  AS 'MODULE_PATHNAME', 'granular_export' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 10000;
COMMENT ON FUNCTION granular.export(granular.model, text)
  IS 'the model as sql (one expression, needs no extension), fll (fuzzylite) or fis (MATLAB, Octave); inputs is the SQL that feeds the last two';

CREATE FUNCTION granular.export(model granular.model, format text, label text) RETURNS text
  AS 'MODULE_PATHNAME', 'granular_export' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 10000;
COMMENT ON FUNCTION granular.export(granular.model, text, text)
  IS 'for the format sql: one expression for the probability of this label';

