"""Private. Many sessions at once: batches, baselines and statistics."""
