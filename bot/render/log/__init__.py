"""A fight's log entries in words: results in the channel, the full log and the final report."""
