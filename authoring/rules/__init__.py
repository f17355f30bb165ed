"""The rules of the product, as pure functions: no database, file, network or clock."""
