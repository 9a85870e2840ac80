ALTER TABLE bookings ADD COLUMN payment_ref TEXT;
CREATE UNIQUE INDEX bookings_one_payment ON bookings (payment_ref);
