"""A folder for each lesson, named after its address: its numbers, its charts and its text."""
