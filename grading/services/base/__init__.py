"""What every service stands on: locks, the state of an essay, jobs, links and rate limits."""
