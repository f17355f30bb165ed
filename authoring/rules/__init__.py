"""This package holds the product's rules as pure functions: no database, file, network or clock."""
