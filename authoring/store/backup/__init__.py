"""How a workspace is written to a backup file, and read from one."""
