"""The glossary: its terms, and the search among them."""
