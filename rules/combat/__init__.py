"""Rules that many actions share: counters, wounds, effects, holds, modifiers and who has which weapon."""
