-- An earlier attempt's work came again after this one, and nothing showed which is the newer.
ALTER TABLE attempts ADD COLUMN perhaps_replaced INTEGER NOT NULL DEFAULT 0;
