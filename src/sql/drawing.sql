CREATE FUNCTION granular.curves(model granular.model, points integer = 101)
  RETURNS TABLE (rule_id integer, input text, alpha float8, x float8, lower float8, upper float8,
                 level text)
  AS 'MODULE_PATHNAME', 'granular_curves' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE ROWS 2000;
COMMENT ON FUNCTION granular.curves(granular.model, integer)
  IS 'the points of each rule''s membership functions, for a dashboard';

CREATE FUNCTION granular.plot(model granular.model) RETURNS text
  AS 'MODULE_PATHNAME', 'granular_plot' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 10000;
COMMENT ON FUNCTION granular.plot(granular.model)
  IS 'an SVG picture of the membership functions';

CREATE FUNCTION granular.plot(model granular.model, input text) RETURNS text
  AS 'MODULE_PATHNAME', 'granular_plot' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 10000;
COMMENT ON FUNCTION granular.plot(granular.model, text)
  IS 'an SVG picture of the model''s answer along one input';

CREATE FUNCTION granular.plot(model granular.model, input text, second_input text) RETURNS text
  AS 'MODULE_PATHNAME', 'granular_plot' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 10000;
COMMENT ON FUNCTION granular.plot(granular.model, text, text)
  IS 'an SVG picture of the model''s answers, granules or clusters over two inputs';

CREATE FUNCTION granular.report(model granular.model) RETURNS text
  AS 'MODULE_PATHNAME', 'granular_report' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 10000;
COMMENT ON FUNCTION granular.report(granular.model)
  IS 'one self-contained HTML page: what was learned from what, how well, the rules and pictures';
