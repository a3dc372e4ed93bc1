"""Preparing encounters ahead. What is in a scene is changed by the use cases of `encounter`."""
