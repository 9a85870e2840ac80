SELECT store, substr(day, 1, 7) AS month, sum(revenue_pence) AS revenue_pence, sum(margin_pence) AS margin_pence
FROM fct_sales
GROUP BY 1, 2
