-- One row for each till line, at list price.
SELECT sale, day, store, product, category, quantity,
       quantity * price_pence AS revenue_pence,
       quantity * (price_pence - cost_pence) AS margin_pence
FROM sales JOIN products USING (product)
