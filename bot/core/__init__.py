"""What every feature is built from: the request, rights, questions, and the one path for a change to a fight."""
