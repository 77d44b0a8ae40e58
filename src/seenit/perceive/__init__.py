"""Clips to observations. Cheap work on everything decides where the costly models are spent."""
