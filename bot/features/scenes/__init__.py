"""/scene: prepared encounters. A scene is filled by /encounter add, /map and /gm set, with their `scene` option."""
