SELECT category, date(day, '-6 days', 'weekday 1') AS monday, sum(quantity) AS units, sum(revenue_pence) AS revenue_pence
FROM fct_sales
GROUP BY 1, 2
