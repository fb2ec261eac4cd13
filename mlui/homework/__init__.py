"""The homework page: set, do, hand in and mark; and an exercise inside its lesson."""
