"""From a problem to an answer: model comparison, explanations and what-if."""
