-- Hashes of the values that a row's fields used to have, as JSON, by which a replay is told from a newer version.
ALTER TABLE reviews ADD former_values text, ALTER former_values SET STATISTICS 0;
ALTER TABLE hotels ADD former_values text;
ALTER TABLE settings ADD former_values text,
    -- The newest miner that has started here. Servers with an older one leave its reviews alone.
    ADD miner_revision integer NOT NULL DEFAULT 0,
    -- Whether rows from version 1 may still hold placeholders and future dates. Removing one changes profiles, which
    -- SQL cannot do, so the next command does it.
    ADD has_placeholders boolean NOT NULL DEFAULT false;

-- Version 1 would drop the former values of every review that it rewrote.
UPDATE settings SET oldest_reader = 2, has_placeholders = EXISTS (SELECT FROM hotels);

-- Version 1 did not record who hid a review or deactivated a hotel. No file may undo either.
UPDATE reviews SET former_values =
    json_build_array(json_build_object('field', 'hidden', 'hash', 'false', 'by', 'post', 'at', now()))
WHERE hidden;
UPDATE hotels SET former_values =
    json_build_array(json_build_object('field', 'active', 'hash', 'true', 'by', 'post', 'at', now()))
WHERE NOT active;

-- A deletion took its review's time, even one far in the future.
UPDATE tombstones SET deleted_at = now() WHERE deleted_at > now() + interval '1 day';

-- The format of `analysis`, so that a later release can add to it without rewriting every row.
ALTER TABLE reviews ADD analysis_format smallint NOT NULL DEFAULT 1;

-- Finds the reviews that are still to be mined again.
CREATE INDEX ON reviews (miner);
