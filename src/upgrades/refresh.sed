# Turns the install script into one that brings an earlier build of the same version up to date.
# It is run on the whole script at once.

s/^\\echo [^\n]*/\\echo Use "ALTER EXTENSION granular UPDATE" to load this file. \\quit/

s/CREATE (FUNCTION|AGGREGATE|VIEW) /CREATE OR REPLACE \1 /g

# These cannot be replaced, so one that exists is kept.
s/\nCREATE (SCHEMA|TYPE|CAST|EVENT TRIGGER) [^;]*;/\nDO $once$ BEGIN&\nEXCEPTION WHEN duplicate_object OR duplicate_schema THEN NULL; END $once$;/g

# What a DBA has revoked stays revoked.
s/\nGRANT [^;]*;//g
