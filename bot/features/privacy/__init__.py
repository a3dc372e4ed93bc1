"""/privacy: the policy, and deleting one's own data."""
