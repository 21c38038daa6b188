\echo Use "CREATE EXTENSION granular" to load this file. \quit

CREATE SCHEMA granular;
GRANT USAGE ON SCHEMA granular TO PUBLIC;
COMMENT ON SCHEMA granular IS 'readable fuzzy rules; names that start with _ are internal';

