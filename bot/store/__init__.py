"""Database access. Most functions take a connection, so that the use case decides where a transaction ends."""
