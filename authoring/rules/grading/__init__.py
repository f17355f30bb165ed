"""This package grades a solver's answer against the accepted answers, without a judge."""
