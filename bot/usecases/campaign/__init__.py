"""Running a campaign: its channels, people, settings and files."""
