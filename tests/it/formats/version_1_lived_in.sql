-- The database that version_1.jsonl is the export of, as schema version 1 stores it.
UPDATE settings SET hash_keys = E'{"\\\\x3d150a9eacbbb9cd748e61809a28ea326b6a73f957de3f1e4431557c6c8c4422"}';
INSERT INTO guest_profiles (guest, reviews, stays, counts) VALUES ('0', 2, '\x0203696e6e010a323032362d30312d3031067a65726f2d3101000000000000f03f03696e6e010a323032362d30322d3031067a65726f2d32010000000000001440', 'r		2	0
m		24313	0	0	0	0	0	1	0	0
');
INSERT INTO guest_profiles (guest, reviews, stays, counts) VALUES ('ann', 1, '\x0103696e6e010a323032362d30352d303405706c61696e010000000000001040', 'r		1	1
m		24316	0	0	0	0	1	0	0	1
t	pool	24315	1	0	0
f	pool	1	0	0
n	pool	1
d	lovely	1
');
INSERT INTO guest_profiles (guest, reviews, stays, counts) VALUES ('bob', 1, '\x0103696e6e010a323136322d30352d303406667574757265010000000000001440', 'r		1	1
m		25948	0	0	0	0	0	1	0	1
t	bed	25947	1	0	0
f	bed	1	0	0
n	bed	1
d	great	1
');
INSERT INTO guest_profiles (guest, reviews, stays, counts) VALUES ('-1', 3, '\x0306706c61636564001833373138323934323439346330336133376630353864663801000000000000004005706c61696e0018666330666438396665666635646666393862393638383962010000000000000040067363616c6564001838653438316562653931623162653532633062373063613801000000000000f03f', 'r		3	3
m		0	0	1	2	0	0	0	0	3
t	noise	0	0	3	0
t	staff	0	0	3	0
n	night	3
d	noisy	3
');
INSERT INTO hotel_profiles (hotel, counts) VALUES ('inn', 'r		5	2
m		0	0	1	0	0	0	0	-100	0
m		24313	0	0	0	0	0	1	0	0
m		24316	0	0	0	0	1	0	0	1
m		25948	0	0	0	0	0	1	0	1
t	pool	24315	1	0	0
t	bed	25947	1	0	0
f	pool	1	0	0
f	bed	1	0	0
n	pool	1
n	bed	1
d	lovely	1
d	great	1
');
INSERT INTO hotel_profiles (hotel, counts) VALUES ('shut', 'r		0	0
');
INSERT INTO hotel_profiles (hotel, counts) VALUES ('placed', 'r		4	1
m		0	0	0	2	0	2	0	0	1
t	noise	0	0	1	0
t	staff	0	0	1	0
n	night	1
d	noisy	1
');
INSERT INTO hotel_profiles (hotel, counts) VALUES ('plain', 'r		4	1
m		0	0	0	2	0	2	0	0	1
t	noise	0	0	1	0
t	staff	0	0	1	0
n	night	1
d	noisy	1
');
INSERT INTO hotel_profiles (hotel, counts) VALUES ('scaled', 'r		4	1
m		0	0	2	2	0	0	0	0	1
t	noise	0	0	1	0
t	staff	0	0	1	0
n	night	1
d	noisy	1
');
INSERT INTO hotels (id, name, city, price, lat, lon, tags, active) VALUES ('inn', 'Harbour Inn', 'Zürich', 0, 0, 0, '{Café}', true);
INSERT INTO hotels (id, name, city, price, lat, lon, tags, active) VALUES ('shut', 'Closed Lodge', 'Zürich', 80, NULL, NULL, '{}', false);
INSERT INTO hotels (id, name, city, price, lat, lon, tags, active) VALUES ('plain', NULL, NULL, NULL, NULL, NULL, '{}', true);
INSERT INTO hotels (id, name, city, price, lat, lon, tags, active) VALUES ('scaled', NULL, NULL, NULL, NULL, NULL, '{}', true);
INSERT INTO hotels (id, name, city, price, lat, lon, tags, active) VALUES ('placed', NULL, 'Oslo', NULL, NULL, NULL, '{}', true);
INSERT INTO reviews (id, hotel, guest, version, rating, date, title, text, liked, disliked, lang, hidden, updated_at, miner, analysis) VALUES ('unrated', 'inn', NULL, -8538282336006206634, 0, NULL, '', '', '', '', '', false, NULL, 250388264328226, '\x03756e640000000000');
INSERT INTO reviews (id, hotel, guest, version, rating, date, title, text, liked, disliked, lang, hidden, updated_at, miner, analysis) VALUES ('future', 'inn', 'bob', -5428698545086144889, 5, '2162-05-04', '', 'The bed was great.', '', '', '', false, '2162-05-04 10:00:00+00', 250388264328226, '\x02656e01010100125801000407010362656401036265640061010004070362656401056772656174');
INSERT INTO reviews (id, hotel, guest, version, rating, date, title, text, liked, disliked, lang, hidden, updated_at, miner, analysis) VALUES ('zero-1', 'inn', '0', 7901839225491954817, 1, '2026-01-01', '', '', '', '', '', false, NULL, 250388264328226, '\x03756e640000000000');
INSERT INTO reviews (id, hotel, guest, version, rating, date, title, text, liked, disliked, lang, hidden, updated_at, miner, analysis) VALUES ('zero-2', 'inn', '0', 8003793624679821517, 5, '2026-02-01', '', '', '', '', '', false, NULL, 250388264328226, '\x03756e640000000000');
INSERT INTO reviews (id, hotel, guest, version, rating, date, title, text, liked, disliked, lang, hidden, updated_at, miner, analysis) VALUES ('plain', 'inn', 'ann', 7218560370790225858, 4, '2026-05-04', '', 'The pool was lovely.', '', '', '', false, '2026-05-04 10:00:00+00', 250388264328226, '\x02656e01010100145a010004080104706f6f6c0104706f6f6c00620100040804706f6f6c01066c6f76656c79');
INSERT INTO reviews (id, hotel, guest, version, rating, date, title, text, liked, disliked, lang, hidden, updated_at, miner, analysis) VALUES ('hidden', 'inn', NULL, 7176139753439041629, 1, NULL, '', 'The staff were rude.', '', '', '', true, NULL, 250388264328226, '\x02656e01010100145a010004090105737461666601057374616666016301000409057374616666010472756465');
INSERT INTO reviews (id, hotel, guest, version, rating, date, title, text, liked, disliked, lang, hidden, updated_at, miner, analysis) VALUES ('fc0fd89feff5dff98b96889b', 'plain', '-1', 4496658704275855053, 2, NULL, '', '<b>Noisy</b> at night, and nobody came to help us.', '', '', '', false, NULL, 250388264328226, '\x02656e010201030839010d3258020003080001056e6f6973650141011b260001057374616666012d01011015056e6967687401056e6f697379');
INSERT INTO reviews (id, hotel, guest, version, rating, date, title, text, liked, disliked, lang, hidden, updated_at, miner, analysis) VALUES ('4b7b25e4a94b70d4e50b75ed', 'plain', NULL, 2102138200012246140, 4, NULL, '', '', '', '', '', false, NULL, 250388264328226, '\x03756e640000000000');
INSERT INTO reviews (id, hotel, guest, version, rating, date, title, text, liked, disliked, lang, hidden, updated_at, miner, analysis) VALUES ('4b7b25e4a94b70d4e50b75ed-2', 'plain', NULL, 2675894002892116270, 4, NULL, '', '', '', '', '', false, NULL, 250388264328226, '\x03756e640000000000');
INSERT INTO reviews (id, hotel, guest, version, rating, date, title, text, liked, disliked, lang, hidden, updated_at, miner, analysis) VALUES ('04c9a5d56dfa30a15bc23778', 'plain', NULL, 4000086499361283828, 2, NULL, '', '', '', '', '', false, NULL, 250388264328226, '\x03756e640000000000');
INSERT INTO reviews (id, hotel, guest, version, rating, date, title, text, liked, disliked, lang, hidden, updated_at, miner, analysis) VALUES ('d6e71f5e5e936e45bf6d1d38-2', 'scaled', NULL, -5917224529833679153, 2, NULL, '', '', '', '', '', false, NULL, 250388264328226, '\x03756e640000000000');
INSERT INTO reviews (id, hotel, guest, version, rating, date, title, text, liked, disliked, lang, hidden, updated_at, miner, analysis) VALUES ('8e481ebe91b1be52c0b70ca8', 'scaled', '-1', 8855988342151509241, 1, NULL, '', '<b>Noisy</b> at night, and nobody came to help us.', '', '', '', false, NULL, 250388264328226, '\x02656e010201030839010d3258020003080001056e6f6973650141011b260001057374616666012d01011015056e6967687401056e6f697379');
INSERT INTO reviews (id, hotel, guest, version, rating, date, title, text, liked, disliked, lang, hidden, updated_at, miner, analysis) VALUES ('d6e71f5e5e936e45bf6d1d38', 'scaled', NULL, 4325253755165112843, 2, NULL, '', '', '', '', '', false, NULL, 250388264328226, '\x03756e640000000000');
INSERT INTO reviews (id, hotel, guest, version, rating, date, title, text, liked, disliked, lang, hidden, updated_at, miner, analysis) VALUES ('0a5cd697864c15babebffe35', 'scaled', NULL, -197161009861144420, 1, NULL, '', '', '', '', '', false, NULL, 250388264328226, '\x03756e640000000000');
INSERT INTO reviews (id, hotel, guest, version, rating, date, title, text, liked, disliked, lang, hidden, updated_at, miner, analysis) VALUES ('37182942494c03a37f058df8', 'placed', '-1', 8630695873048311488, 2, NULL, '', 'Noisy at night, and nobody came to help us.', '', '', '', false, NULL, 250388264328226, '\x02656e010101002b64020000050001056e6f697365012900141f000105737461666601290100090e056e6967687401056e6f697379');
INSERT INTO reviews (id, hotel, guest, version, rating, date, title, text, liked, disliked, lang, hidden, updated_at, miner, analysis) VALUES ('887ac41ccfefcfb4ee35bc4f-2', 'placed', NULL, 5668122740978743312, 4, NULL, '', '', '', '', '', false, NULL, 250388264328226, '\x03756e640000000000');
INSERT INTO reviews (id, hotel, guest, version, rating, date, title, text, liked, disliked, lang, hidden, updated_at, miner, analysis) VALUES ('887ac41ccfefcfb4ee35bc4f', 'placed', NULL, -6764258564058310134, 4, NULL, '', '', '', '', '', false, NULL, 250388264328226, '\x03756e640000000000');
INSERT INTO reviews (id, hotel, guest, version, rating, date, title, text, liked, disliked, lang, hidden, updated_at, miner, analysis) VALUES ('7ae6f05a7569c4312b7c1992', 'placed', NULL, 3914472780039026619, 2, NULL, '', '', '', '', '', false, NULL, 250388264328226, '\x03756e640000000000');
INSERT INTO tombstones (hash, key, deleted_at) VALUES ('\xeab1a56eb293aec3065554f466c8c2481c4657f80c7de841193db0a87b117784', 1, '2027-01-02 18:11:17.924534+00');
INSERT INTO tombstones (hash, key, deleted_at) VALUES ('\x9d0b186a6bea15f1c41941b032d7843d54c7bb39fc0c62e017b6e90ef17279dc', 1, '2027-01-02 18:11:17.959093+00');
INSERT INTO tombstones (hash, key, deleted_at) VALUES ('\xd19a52c53eef189c0f7515ba22d7084824d3b0d6bbf4e98cd757af1eb41fc4ee', 1, '2027-01-02 18:11:17.976552+00');
INSERT INTO tombstones (hash, key, deleted_at) VALUES ('\xa785485df225cc388b4eeac32cf55d6b60cd4d9a0edd29289ec09ab50ebb8e14', 1, '2027-01-02 18:11:18.006243+00');
INSERT INTO tombstones (hash, key, deleted_at) VALUES ('\x5874c22cb7a9b41799e1545c8eb3a89cf6e4970143919a13ea4ca1d1eb0bb05e', 1, '2027-01-02 18:11:19.256443+00');
INSERT INTO tombstones (hash, key, deleted_at) VALUES ('\x28ad2357cfe6032384f7bdccc0291da87633bab6dd432a7b7a55c52b9b0eb0c5', 1, '2027-01-02 18:11:19.546529+00');
INSERT INTO tombstones (hash, key, deleted_at) VALUES ('\x78866686cc27b99389e5d1e310749bd82a70c9b796c592e06bcc9df02ee2e917', 1, '2027-01-02 18:11:19.70624+00');
