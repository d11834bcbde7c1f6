-- A released migration never changes: sqlx checks its hash at every start.

CREATE TABLE settings (
    only_row boolean PRIMARY KEY DEFAULT true CHECK (only_row),
    -- A binary must know this migration to use the database. Only a migration that older binaries cannot live with raises it.
    oldest_reader bigint NOT NULL DEFAULT 1,
    -- 'hotels', 'general' or the text of a domain file.
    domain text NOT NULL DEFAULT 'hotels',
    domain_revision integer NOT NULL DEFAULT 0,
    -- The default ranker's weights as JSON, or null for those built in.
    weights text,
    -- Keys of the hashes in tombstones and changes. The first is this database's own; the rest came with imports.
    hash_keys bytea[] NOT NULL DEFAULT ARRAY[sha256(uuid_send(gen_random_uuid()) || uuid_send(gen_random_uuid()))],
    -- How much has ever been written, to tell when a model is stale.
    edits bigint NOT NULL DEFAULT 0,
    feed_retention interval NOT NULL DEFAULT '5 minutes'
);
INSERT INTO settings DEFAULT VALUES;

CREATE TABLE hotels (
    id text COLLATE "C" PRIMARY KEY,
    name text,
    city text,
    price double precision,
    lat double precision,
    lon double precision,
    tags text[] NOT NULL DEFAULT '{}',
    active boolean NOT NULL DEFAULT true
);

-- No foreign key to hotels: checking one would lock the hotel's row on every write.
-- Most rows pass 2 KB, where Postgres would by default compress them, at more cost than the rest of the insert.
CREATE TABLE reviews (
    id text COLLATE "C" PRIMARY KEY,
    hotel text COLLATE "C" NOT NULL,
    guest text COLLATE "C",
    -- Random, and new at every write. The feed names reviews by it, so that it holds no ids.
    version bigint NOT NULL,
    rating double precision,
    date date,
    title text NOT NULL,
    text text NOT NULL,
    liked text NOT NULL,
    disliked text NOT NULL,
    lang text NOT NULL,
    hidden boolean NOT NULL,
    updated_at timestamptz,
    -- The version of the miner, and the sentences, mentions and nouns that it found, as postcard.
    miner bigint NOT NULL,
    analysis bytea NOT NULL
) WITH (toast_tuple_target = 8160);
CREATE INDEX ON reviews (hotel, version);
CREATE INDEX ON reviews (guest) WHERE guest IS NOT NULL;
CREATE INDEX ON reviews (hotel) WHERE hidden;

-- Every `counts` column is a packed profile: lines of a kind, a word and numbers, between tabs.
CREATE TABLE guest_profiles (
    guest text COLLATE "C" PRIMARY KEY,
    reviews integer NOT NULL,
    -- The hotel, date, id and rating of each of those reviews, as postcard.
    stays bytea NOT NULL,
    counts text NOT NULL
) WITH (toast_tuple_target = 8160);

-- A hotel's profile is this row plus its unfolded changes.
CREATE TABLE hotel_profiles (
    hotel text COLLATE "C" PRIMARY KEY,
    counts text NOT NULL
);

-- The feed that replicas follow. Writers only append to it, so they never wait for a hotel.
CREATE TABLE changes (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    xid xid8 NOT NULL DEFAULT pg_current_xact_id(),
    at timestamptz NOT NULL DEFAULT clock_timestamp(),
    hotel text COLLATE "C" NOT NULL,
    -- 'counts': add `counts`. 'fields': read the hotel's row again. 'reload': read all of the hotel again.
    kind text NOT NULL,
    counts text NOT NULL DEFAULT '',
    -- Versions of reviews that became visible, and that stopped being so.
    added bigint[] NOT NULL DEFAULT '{}',
    removed bigint[] NOT NULL DEFAULT '{}',
    -- Keyed hashes of the guests whose profiles changed.
    guests bigint[] NOT NULL DEFAULT '{}'
) WITH (toast_tuple_target = 8160);
CREATE INDEX ON changes (xid);

-- A table and not a flag, so that folding a change does not rewrite it.
CREATE TABLE unfolded (
    hotel text COLLATE "C",
    change bigint,
    PRIMARY KEY (hotel, change)
);

CREATE TABLE tombstones (
    hash bytea PRIMARY KEY,
    -- The place of the hash's key in settings.hash_keys, from 1.
    key integer NOT NULL,
    deleted_at timestamptz NOT NULL
);

CREATE TABLE models (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    fitted_at timestamptz NOT NULL DEFAULT now(),
    -- Once superseded, it is deleted at this time. A server that is frozen on it keeps pushing that forward.
    held_until timestamptz NOT NULL DEFAULT now() + interval '2 hours',
    -- settings.edits when it was fitted.
    edits bigint NOT NULL,
    layout integer NOT NULL,
    model bytea NOT NULL
);

-- The planner's statistics keep sample values, which would outlive an erasure.
ALTER TABLE reviews ALTER id SET STATISTICS 0, ALTER guest SET STATISTICS 0, ALTER title SET STATISTICS 0,
    ALTER text SET STATISTICS 0, ALTER liked SET STATISTICS 0, ALTER disliked SET STATISTICS 0,
    ALTER analysis SET STATISTICS 0;
ALTER TABLE guest_profiles ALTER guest SET STATISTICS 0, ALTER stays SET STATISTICS 0, ALTER counts SET STATISTICS 0;
ALTER TABLE hotel_profiles ALTER counts SET STATISTICS 0;
ALTER TABLE changes ALTER counts SET STATISTICS 0;

-- lz4 is many times quicker than the default, but is a build option of Postgres.
DO $$
BEGIN
    ALTER TABLE reviews ALTER text SET COMPRESSION lz4, ALTER analysis SET COMPRESSION lz4;
    ALTER TABLE guest_profiles ALTER counts SET COMPRESSION lz4;
    ALTER TABLE hotel_profiles ALTER counts SET COMPRESSION lz4;
    ALTER TABLE changes ALTER counts SET COMPRESSION lz4;
    ALTER TABLE models ALTER model SET COMPRESSION lz4;
EXCEPTION WHEN feature_not_supported THEN NULL;
END $$;

CREATE VIEW hotel_counts AS
SELECT h.id AS hotel, concat(
    (SELECT p.counts FROM hotel_profiles p WHERE p.hotel = h.id),
    (SELECT string_agg(c.counts, '') FROM unfolded u JOIN changes c ON c.id = u.change WHERE u.hotel = h.id)
) AS counts
FROM hotels h;

-- For analysts: profiles row by row, always exact.

CREATE FUNCTION profile_lines(counts text, kind text) RETURNS TABLE (word text, n integer[])
LANGUAGE sql IMMUTABLE
BEGIN ATOMIC
    SELECT split_part(line, E'\t', 2), (string_to_array(line, E'\t'))[3:]::integer[]
    FROM string_to_table(counts, E'\n') line
    WHERE starts_with(line, kind || E'\t');
END;

CREATE FUNCTION profile_month(month integer) RETURNS date
LANGUAGE sql IMMUTABLE
RETURN make_date(nullif(month, 0) / 12, month % 12 + 1, 1);

CREATE VIEW profile_counts AS
SELECT 'hotel' AS owner, hotel AS id, counts FROM hotel_counts
UNION ALL
SELECT 'guest', guest, counts FROM guest_profiles;

CREATE VIEW profile_totals AS
SELECT owner, id, sum(n[1]) AS reviews, sum(n[2]) AS mined
FROM profile_counts, profile_lines(counts, 'r')
GROUP BY owner, id HAVING sum(n[1]) > 0;

CREATE VIEW profile_features AS
SELECT owner, id, word AS feature, sum(n[1]) AS positive, sum(n[2]) AS negative, sum(n[3]) AS neutral
FROM profile_counts, profile_lines(counts, 'f')
GROUP BY owner, id, word HAVING sum(n[1] + n[2] + n[3]) > 0;

CREATE VIEW profile_nouns AS
SELECT owner, id, word AS noun, sum(n[1]) AS occurrences
FROM profile_counts, profile_lines(counts, 'n')
GROUP BY owner, id, word HAVING sum(n[1]) > 0;

CREATE VIEW profile_descriptors AS
SELECT owner, id, word AS descriptor, sum(n[1]) AS reviews
FROM profile_counts, profile_lines(counts, 'd')
GROUP BY owner, id, word HAVING sum(n[1]) > 0;

CREATE VIEW profile_topics AS
SELECT owner, id, word AS topic, profile_month(n[1]) AS quarter,
    sum(n[2]) AS positive, sum(n[3]) AS negative, sum(n[4]) AS neutral
FROM profile_counts, profile_lines(counts, 't')
GROUP BY owner, id, word, n[1] HAVING sum(n[2] + n[3] + n[4]) > 0;

CREATE VIEW profile_ratings AS
SELECT owner, id, profile_month(n[1]) AS month, sum(n[2]) AS unrated,
    sum(n[3]) AS one_star, sum(n[4]) AS two_stars, sum(n[5]) AS three_stars, sum(n[6]) AS four_stars, sum(n[7]) AS five_stars,
    round(sum(n[3] + 2 * n[4] + 3 * n[5] + 4 * n[6] + 5 * n[7] + n[8] / 100.0)
        / nullif(sum(n[3] + n[4] + n[5] + n[6] + n[7]), 0), 2) AS rating
FROM profile_counts, profile_lines(counts, 'm')
GROUP BY owner, id, n[1] HAVING sum(n[2] + n[3] + n[4] + n[5] + n[6] + n[7]) > 0;
