-- The functions that only serve an aggregate or a type, or stand in for an asking function, are
-- described by what they serve.
DO $$
DECLARE
  internal regprocedure;
  about text;
BEGIN
  FOR internal, about IN
    SELECT part.function, format('internal: the %s function of %s', part.role,
                                 string_agg(DISTINCT p.proname, ', ' ORDER BY p.proname))
    FROM pg_aggregate a JOIN pg_proc p ON p.oid = a.aggfnoid,
         LATERAL (VALUES (aggtransfn::oid, 'transition'), (aggcombinefn, 'combine'),
                         (aggserialfn, 'serializing'), (aggdeserialfn, 'deserializing'),
                         (aggfinalfn, 'final')) part (function, role)
    WHERE p.pronamespace = 'granular'::regnamespace
    GROUP BY part.function, part.role
    UNION ALL
    SELECT part.function, format('internal: the %s function of the type %s', part.role, typname)
    FROM pg_type,
         LATERAL (VALUES (typinput::oid, 'input'), (typoutput, 'output'), (typreceive, 'receive'),
                         (typsend, 'send')) part (function, role)
    WHERE typnamespace = 'granular'::regnamespace
    UNION ALL
    SELECT oid, format('internal: %s for a row that is given column by column', substr(proname, 2))
    FROM pg_proc
    WHERE pronamespace = 'granular'::regnamespace AND provariadic = '"any"'::regtype
      AND starts_with(proname, '_')
  LOOP
    IF (SELECT pronamespace FROM pg_proc WHERE oid = internal) = 'granular'::regnamespace THEN
      EXECUTE format('COMMENT ON FUNCTION %s IS %L', internal, about);
    END IF;
  END LOOP;
END
$$;

COMMENT ON FUNCTION granular._asking_support(internal)
  IS 'internal: lets the planner pass a row column by column';
