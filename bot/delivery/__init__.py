"""Getting messages to Discord. Only this package and the client know discord.py."""
