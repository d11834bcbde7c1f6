-- Profiles as a team that ranks in SQL would keep them: a row for each hotel and feature, with Equations 2 and 3 done.
CREATE TABLE peer_features AS
SELECT f.id AS hotel, feature, (positive + negative + neutral)::float8 / mined AS importance,
    coalesce((positive - negative)::float8 / nullif(positive + negative, 0), 0) AS sentiment
FROM profile_features f JOIN profile_totals t USING (owner, id) WHERE owner = 'hotel' ORDER BY 1, 2;
CREATE INDEX ON peer_features (hotel, feature) INCLUDE (importance, sentiment);

CREATE TABLE peer_hotels AS
SELECT row_number() OVER ()::integer AS number, id, city, sqrt(sum(importance ^ 2)) AS length
FROM hotels JOIN peer_features ON hotel = id WHERE city IS NOT NULL GROUP BY id;
CREATE INDEX ON peer_hotels (number);
CREATE INDEX ON peer_hotels (city);
