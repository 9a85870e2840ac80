-- Keeps the oldest record for each loyalty card.
DELETE FROM customers WHERE id NOT IN (SELECT min(id) FROM customers GROUP BY card);
