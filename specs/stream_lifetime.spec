# Creating and dropping a stream while others write.

setup
{
  CREATE TABLE feed (id serial, a float8);
  INSERT INTO feed (a) VALUES (1);
}

teardown { DROP TABLE feed; }

session owner
step snapshot { BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT count(*) FROM feed; }
step create { SELECT FROM granular.create_stream('s', 'feed', backfill_by => 'id'); }
step drop { SELECT FROM granular.drop_stream('s'); }
step done { COMMIT; }

session writer
step begin { BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT 1 AS started; }
step insert { INSERT INTO feed (a) VALUES (2); }
step read { SELECT count(*) FROM granular.stream_events('s'); }
step commit { COMMIT; }
step count { SELECT (SELECT count(*) FROM feed), (SELECT rows_seen FROM granular.streams); }

# The backfill takes a row that commits after the owner's snapshot, and the trigger the next one.
permutation snapshot begin insert create commit insert done count

# A writer whose snapshot is older than the stream feeds it.
permutation begin create insert commit count

# A reader that goes on to write does not deadlock with a drop.
permutation create begin read drop insert commit insert count
