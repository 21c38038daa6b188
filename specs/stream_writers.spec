# A stream makes no writer wait or fail, and learns what commits. A step that waited would be
# shown as <waiting ...>.

setup
{
  CREATE TABLE feed (k int, a float8);
  SELECT FROM granular.create_stream('s', 'feed', per => ARRAY['k']);
  CREATE TABLE account AS SELECT 0 AS balance;
}

teardown { DROP TABLE feed, account; }

session one
step committed1 { BEGIN ISOLATION LEVEL READ COMMITTED; }
step repeatable1 { BEGIN ISOLATION LEVEL REPEATABLE READ; }
step serializable1 { BEGIN ISOLATION LEVEL SERIALIZABLE; }
step four1 { INSERT INTO feed SELECT 4, generate_series(1, 5000); }
step five1 { INSERT INTO feed VALUES (5, 1); }
step flush1 { SELECT FROM granular.flush_stream('s'); }
step reset1 { SELECT FROM granular.reset_stream('s'); }
step pay1 { UPDATE account SET balance = 1; }
step hold1 { DO $$ BEGIN PERFORM FROM granular_stream_s FOR UPDATE; END $$; }
step count1 { SELECT keys, rows_seen FROM granular.streams; }
step commit1 { COMMIT; }
step rollback1 { ROLLBACK; }

session two
step repeatable2 { BEGIN ISOLATION LEVEL REPEATABLE READ; }
step serializable2 { BEGIN ISOLATION LEVEL SERIALIZABLE; }
step four2 { INSERT INTO feed SELECT 4, generate_series(1, 5000); }
step five2 { INSERT INTO feed VALUES (5, 1); }
step flush2 { SELECT FROM granular.flush_stream('s'); }
step pay2 { UPDATE account SET balance = 2; }
step count2 { SELECT keys, rows_seen FROM granular.streams; }
step commit2 { COMMIT; }

# Two writers create the same two keys in opposite orders.
permutation repeatable1 repeatable2 four1 five2 five1 four2 commit1 count2 commit2 count2

# Each reads the stream and then writes to it, which for a table would be a serialization failure.
permutation serializable1 serializable2 count1 count2 four1 four2 commit1 commit2 count2

# Writers pass an open flush, whether it commits or not, also while they hold a row that it wants.
permutation five2 committed1 flush1 repeatable2 pay2 four2 pay1 commit2 commit1 count2
permutation committed1 flush1 five2 flush1 four2 count2 rollback1 count2

# A flush under an old snapshot settles newer rows too, and none twice.
permutation repeatable1 count1 four2 five2 count1 flush1 count1 five1 commit1 count2

# Only another flush waits for a flush.
permutation committed1 five1 flush1 five2 flush2 commit1 count2

# A reset forgets what committed before it, and nothing after.
permutation five2 committed1 five1 reset1 four2 count2 commit1 count2

# A writer does not wait for someone who has locked the stream's own rows.
permutation five2 committed1 hold1 four2 count2 commit1 flush2 count2
