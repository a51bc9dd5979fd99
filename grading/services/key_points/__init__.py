"""Finding an answer key's points in the answers: `examining` → `judging` → `suggested`."""
