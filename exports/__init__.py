"""Writing and reading the file formats that Backtrail exports and imports, one module for each."""
