CREATE TABLE rooms (
    id TEXT PRIMARY KEY,
    venue TEXT NOT NULL,
    name TEXT NOT NULL,
    capacity INTEGER NOT NULL CHECK (capacity > 0),
    hourly_pence INTEGER NOT NULL
);
