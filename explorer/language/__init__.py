"""n-gram language models: counts, smoothing and perplexity."""
