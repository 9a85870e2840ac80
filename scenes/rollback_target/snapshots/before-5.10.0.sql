-- checkout, schema 40, taken 2026-05-25 22:47
INSERT INTO orders VALUES (87020, 'paid', 3100);
