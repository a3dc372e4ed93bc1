"""Files that people bring and take away. A reader gives the whole of a file, or a refusal that says what is wrong."""
