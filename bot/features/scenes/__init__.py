"""Preparing encounters ahead. /encounter add, /map and /gm set change what is in one, through their `scene` option."""
