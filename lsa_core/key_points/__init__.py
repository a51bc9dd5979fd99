"""Whether an answer makes each point of the answer key, misses it or contradicts it."""
