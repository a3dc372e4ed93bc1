"""The commands and menus for playing a fighter. Players use them for their characters, and a GM for the NPCs."""
