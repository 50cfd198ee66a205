-- The edit that this one takes back, so that the one before it can be undone next.
ALTER TABLE edits ADD COLUMN undoes INTEGER;
