-- Where `size` is set, `bytes` is a zlib stream that unpacks to so many bytes. The digest is always that of the plain bytes.
ALTER TABLE payloads ADD COLUMN size INTEGER;
