"""`mano doctor`: checks the host's Discord application and database, and changes nothing."""
