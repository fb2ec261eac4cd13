"""What `define` looks for in a table before a model sees it. docs/checks.md states each rule."""
