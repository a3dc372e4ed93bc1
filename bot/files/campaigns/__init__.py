"""Reading and writing a campaign's export."""
