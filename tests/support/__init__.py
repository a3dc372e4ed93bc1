"""What the tests and the benchmarks play the bot with."""
