\echo Use "ALTER EXTENSION granular UPDATE" to load this file. \quit

-- PostgreSQL runs no script from a version to itself, so a refresh goes by way of another name.
-- The extension's own objects are replaced on the way there.

SELECT granular._admit_stream_backups(stream_table) FROM granular._stream_tables
WHERE NOT EXISTS (SELECT FROM pg_policy WHERE polrelid = stream_table AND polname = 'backups');
