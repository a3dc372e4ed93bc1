"""One package for each feature of the bot, holding its use cases, messages, menus and controls."""
