"""Reading the memory: filters, ranking, and hits with today's names."""
