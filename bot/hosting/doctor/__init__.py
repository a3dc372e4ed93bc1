"""`mano doctor`: checks the host's own application and database, and changes nothing."""
