"""What `situs evaluate` prints."""
