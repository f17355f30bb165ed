"""The screens for a set of report tasks, in which systems write reports and a judge scores them."""
