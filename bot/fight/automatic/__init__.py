"""What happens in a fight without a person: autoplay, automatic reactions, repeated attacks and timeouts."""
