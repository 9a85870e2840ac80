-- The refund is for the whole line, and not for each unit.
SELECT return_id, day, store, product, category, quantity, refund_pence
FROM returns JOIN products USING (product)
