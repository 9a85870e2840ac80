CREATE TABLE bookings (
    id INTEGER PRIMARY KEY,
    room_id TEXT NOT NULL REFERENCES rooms (id),
    customer TEXT NOT NULL,
    starts TEXT NOT NULL,
    ends TEXT NOT NULL,
    status TEXT NOT NULL CHECK (status IN ('held', 'confirmed', 'cancelled')),
    price_pence INTEGER NOT NULL
);
CREATE INDEX bookings_by_room ON bookings (room_id, starts);
