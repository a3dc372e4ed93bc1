"""What messages look like. Renderers take a `View`, return plain values, and call nothing."""
