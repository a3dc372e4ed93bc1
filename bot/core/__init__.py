"""Code that all features share: requests, permissions, confirmation questions, and committing changes to a fight."""
