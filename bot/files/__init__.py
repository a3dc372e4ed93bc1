"""The file formats that users import and export. A reader accepts a whole file, or refuses it and says why."""
