"""Scripts that are copied into exports for the recipient to run. They import nothing of ours."""
