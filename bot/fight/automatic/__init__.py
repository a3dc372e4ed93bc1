"""What happens in a fight without a person: autoplay, automatic reactions, standing orders and timeouts."""
