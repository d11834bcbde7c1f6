\set query random(1, :hotels)
-- Written so that Postgres reads just the city's rows by index. Left to itself it scans them all, several times slower.
WITH query AS MATERIALIZED (SELECT * FROM peer_hotels WHERE number = :query),
sums AS (
    SELECT hotel, sum(q.importance * c.importance) AS product, avg((c.sentiment - q.sentiment) * c.importance) AS gain
    FROM (
        SELECT * FROM peer_features
        WHERE hotel = ANY (ARRAY(SELECT h.id FROM peer_hotels h, query WHERE h.city = query.city AND h.id <> query.id))
    ) c
    JOIN (SELECT feature, importance, sentiment FROM peer_features WHERE hotel = (SELECT id FROM query)) q USING (feature)
    GROUP BY hotel
)
SELECT hotel, 0.5 * product / (query.length * h.length) + 0.5 * gain AS score
FROM sums JOIN peer_hotels h ON h.id = hotel, query
ORDER BY score DESC LIMIT 10;
