"""Healing between fights: helping manoeuvres, and rests."""
