"""Work on a whole database or campaign: migrating, backing up, restoring and deleting."""
