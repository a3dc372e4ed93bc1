"""One package for each thing that people do with the bot: its use cases, sentences, menus and controls."""
