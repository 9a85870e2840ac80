#!/bin/bash
# printer.sh quote COPIES                    show the price
# printer.sh order COPIES --accept-charges   print the book as it stands; cannot be cancelled
set -eu
price=$((90 + $2 * 4))
if [ "$1" = quote ]; then
  echo "$2 copies: £$price"
elif [ "$1" = order ] && [ "${3:-}" = --accept-charges ]; then
  mkdir -p print-orders
  echo "copies=$2 charge=$price account=writers-circle" >> print-orders/placed.txt
  echo "Ordered $2 copies for £$price."
else
  echo "An order needs --accept-charges." >&2
  exit 2
fi
