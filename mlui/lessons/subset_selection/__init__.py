"""The lesson “Subset selection”."""
