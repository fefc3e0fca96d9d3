"""From texts to vectors: tokens, the vocabulary and the split."""
