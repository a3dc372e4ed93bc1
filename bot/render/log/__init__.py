"""Turns a fight's log entries into text: results in the channel, the full log and the final report."""
