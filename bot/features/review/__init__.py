"""Review: how a finished fight turned, how much was luck, and what would have been better."""
