CREATE FUNCTION granular.rules(model granular.model)
  RETURNS TABLE (rule_id integer, rule text, support float8, conditions jsonb, consequent jsonb,
                 cluster_id bigint)
  AS 'MODULE_PATHNAME', 'granular_rules' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE ROWS 16;
COMMENT ON FUNCTION granular.rules(granular.model)
  IS 'the rules in words, by falling support, with their exact parameters';

CREATE FUNCTION granular.clusters(model granular.model)
  RETURNS TABLE (cluster_id bigint, share float8, description text, center jsonb)
  AS 'MODULE_PATHNAME', 'granular_clusters' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE ROWS 8;
COMMENT ON FUNCTION granular.clusters(granular.model)
  IS 'each cluster with its share of the rows, what sets it apart, and its center';

CREATE FUNCTION granular.summary(model granular.model) RETURNS jsonb
  AS 'MODULE_PATHNAME', 'granular_summary' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION granular.summary(granular.model)
  IS 'what was learned from what, and how well';

