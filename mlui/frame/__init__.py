"""Around every page: the shell, the course, controls, the link, the challenge and the code panel."""
