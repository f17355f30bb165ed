"""Background jobs. A job is given only ids, and works out what is still due when it runs."""
