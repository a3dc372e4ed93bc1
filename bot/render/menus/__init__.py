"""The private menus, from which a fight is set up and played with no typing."""
