"""The numbers behind ML Explorer."""
