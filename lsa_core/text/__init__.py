"""Words, sentences, passages and languages."""
