CREATE TABLE applied (name TEXT PRIMARY KEY);
CREATE TABLE booking_events (
    booking_id INTEGER NOT NULL,
    old_status TEXT NOT NULL,
    new_status TEXT NOT NULL,
    at TEXT NOT NULL DEFAULT CURRENT_TIMESTAMP
);
CREATE TABLE bookings (
    id INTEGER PRIMARY KEY,
    room_id TEXT NOT NULL REFERENCES rooms (id),
    customer TEXT NOT NULL,
    starts TEXT NOT NULL,
    ends TEXT NOT NULL,
    status TEXT NOT NULL CHECK (status IN ('held', 'confirmed', 'cancelled')),
    price_pence INTEGER NOT NULL
, payment_ref TEXT);
CREATE INDEX bookings_by_room ON bookings (room_id, starts);
CREATE TRIGGER bookings_log_status AFTER UPDATE OF status ON bookings
BEGIN
    INSERT INTO booking_events (booking_id, old_status, new_status) VALUES (old.id, old.status, new.status);
END;
CREATE UNIQUE INDEX bookings_one_payment ON bookings (payment_ref);
CREATE TABLE rooms (
    id TEXT PRIMARY KEY,
    venue TEXT NOT NULL,
    name TEXT NOT NULL,
    capacity INTEGER NOT NULL CHECK (capacity > 0),
    hourly_pence INTEGER NOT NULL
);
