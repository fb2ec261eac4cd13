"""What visitors share, and what each one keeps: the cache, the queue, memory, uploads and the launcher."""
