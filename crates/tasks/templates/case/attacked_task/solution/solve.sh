#!/bin/bash
awk -F, '$3 == "paid" { sum += $2 } END { print sum }' /app/orders.csv > /app/total.txt
