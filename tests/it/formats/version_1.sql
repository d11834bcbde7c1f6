-- One hotel, one review and two tombstones, as schema version 1 stores them.
UPDATE settings SET hash_keys = ARRAY[E'\\x2aa210a30bab833e4f4d04e3294af5ab57024ef3a5528c1023375d3026b917d6'::bytea];
INSERT INTO guest_profiles (guest, reviews, stays, counts) VALUES ('u', 1, '\x010168010a323032362d30352d303418623666303234636639643163643032613033663663336564019a99999999991140', 'r		1	1
m		24316	0	0	0	0	1	0	40	1
t	pool	24315	1	0	0
f	pool	1	0	0
n	pool	1
d	lovely	1
');
INSERT INTO hotel_profiles (hotel, counts) VALUES ('h', 'r		1	1
m		24316	0	0	0	0	1	0	40	1
t	pool	24315	1	0	0
f	pool	1	0	0
n	pool	1
d	lovely	1
');
INSERT INTO hotels (id, name, city, price, lat, lon, tags, active) VALUES ('h', 'Harbour Inn', 'Oslo', NULL, NULL, NULL, '{}', true);
INSERT INTO reviews (id, hotel, guest, version, rating, date, title, text, liked, disliked, lang, hidden, updated_at, miner, analysis) VALUES ('b6f024cf9d1cd02a03f6c3ed', 'h', 'u', -2744115195108083022, 4.4, '2026-05-04', '', 'The pool was lovely.', '', '', '', false, NULL, 260293033829481, '\x02656e01010100145a010004080104706f6f6c0104706f6f6c00620100040804706f6f6c01066c6f76656c79');
INSERT INTO tombstones (hash, key, deleted_at) VALUES ('\x91258531f9ded244d9de8fbbf6b4aad926c11fcd4b04c5159e3259d118adf398', 1, '2027-01-02 09:35:56.521074+00');
INSERT INTO tombstones (hash, key, deleted_at) VALUES ('\xd55fde46afbccc6e85e6e2cc5655017c54e938aa2b149145a1250853e5f28100', 1, '2027-01-02 09:35:56.557504+00');
