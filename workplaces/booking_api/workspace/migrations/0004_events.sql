CREATE TABLE booking_events (
    booking_id INTEGER NOT NULL,
    old_status TEXT NOT NULL,
    new_status TEXT NOT NULL,
    at TEXT NOT NULL DEFAULT CURRENT_TIMESTAMP
);
CREATE TRIGGER bookings_log_status AFTER UPDATE OF status ON bookings
BEGIN
    INSERT INTO booking_events (booking_id, old_status, new_status) VALUES (old.id, old.status, new.status);
END;
