"""The runner for long or paid work, with progress, a stop and a spending cap."""
