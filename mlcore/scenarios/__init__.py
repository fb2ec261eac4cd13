"""What if: effects, segments, money, goal seek, budgets, scoring and saved set-ups."""
