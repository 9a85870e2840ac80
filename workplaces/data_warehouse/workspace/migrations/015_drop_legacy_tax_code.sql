ALTER TABLE fct_sales DROP COLUMN legacy_tax_code;
