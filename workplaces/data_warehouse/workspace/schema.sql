CREATE TABLE stores (store TEXT PRIMARY KEY, town TEXT NOT NULL, floor_m2 INTEGER CHECK (floor_m2 > 0));
CREATE TABLE products (
    product TEXT PRIMARY KEY,
    name TEXT NOT NULL,
    category TEXT NOT NULL,
    supplier TEXT NOT NULL,
    cost_pence INTEGER CHECK (cost_pence > 0),
    price_pence INTEGER CHECK (price_pence > 0)
);
CREATE TABLE sales (
    sale TEXT PRIMARY KEY,
    day TEXT NOT NULL,
    store TEXT REFERENCES stores,
    product TEXT REFERENCES products,
    quantity INTEGER CHECK (quantity > 0)
);
CREATE TABLE returns (
    return_id TEXT PRIMARY KEY,
    day TEXT NOT NULL,
    store TEXT REFERENCES stores,
    product TEXT REFERENCES products,
    quantity INTEGER CHECK (quantity > 0),
    refund_pence INTEGER CHECK (refund_pence BETWEEN 1 AND 100000)
);
