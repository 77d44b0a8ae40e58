"""What sentences say. Code handles their grammar, and a language model judges their meaning."""
