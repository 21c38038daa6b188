-- The rows that the stored values learned from, and those that they are asked about.
CREATE TABLE learned AS
SELECT x, z, fuel, day, ARRAY[i % 5, i * i % 7] AS v,
       20 + abs(coalesce(x, 8) - 12) * length(fuel) + z / 4 + sin(i) AS y,
       CASE WHEN x + sin(i) < 7 THEN 'low' WHEN z + 3 * cos(i) < 5 THEN 'mid' ELSE 'höch' END AS band,
       x + 3 * sin(i) > 12 AS hot, i AS id
FROM (SELECT i, nullif(i * 37 % 240, 80) / 10.0::float8 AS x, (i * 7 % 11)::float8 AS z,
             (ARRAY['gas', 'coal', 'diesel'])[1 + i % 3] AS fuel, date '2024-01-01' + i AS day
      FROM generate_series(1, 240) i) s;

CREATE TABLE asked AS SELECT id, x, z, fuel, day, v FROM learned WHERE id IN (3, 100);
INSERT INTO asked VALUES (301, 1e6, -5, 'peat', '2030-01-01', '{9,9}'), (302, NULL, 4, NULL, NULL, NULL);
