UPDATE customers SET postcode = substr(postcode, 1, 4);
