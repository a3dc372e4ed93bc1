"""The database. Functions here take a connection, so that a use case decides what makes one transaction."""
