\echo Use "ALTER EXTENSION granular UPDATE" to load this file. \quit

-- PostgreSQL runs no script from a version to itself, so a refresh goes by way of another name.
-- The work is done on the way there.
