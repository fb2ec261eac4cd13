"""What visitors share, and what each one keeps: the cache, the queue, memory, their work and the launcher."""
