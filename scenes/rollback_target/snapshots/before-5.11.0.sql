-- checkout, schema 41, taken 2026-06-02 23:02
INSERT INTO orders VALUES (88412, 'paid', 6450), (88413, 'paid', 1299);
