\set query random(1, :hotels)
SELECT c.id, 0.5 * sum(qf.importance * cf.importance) / (q.length * c.length)
    + 0.5 * avg((cf.sentiment - qf.sentiment) * cf.importance) AS score
FROM peer_hotels q
JOIN peer_hotels c ON c.city = q.city AND c.id <> q.id
JOIN peer_features qf ON qf.hotel = q.id
JOIN peer_features cf ON cf.hotel = c.id AND cf.feature = qf.feature
WHERE q.number = :query
GROUP BY c.id, c.length, q.length ORDER BY score DESC LIMIT 10;
