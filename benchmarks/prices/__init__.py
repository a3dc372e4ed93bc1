"""Fits the price list to the simulator's duels, checks how fair it is, and looks for the best build."""
