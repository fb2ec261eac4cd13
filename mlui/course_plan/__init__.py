"""The course plan: eight meetings, with links, timings and questions."""
