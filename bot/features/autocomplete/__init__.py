"""What Discord offers while someone types a command's option."""
