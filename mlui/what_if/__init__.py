"""The what-if page: a module for each view, and those that the views share."""
