"""Reading and writing character sheets: JSON, CSV and workbooks."""
