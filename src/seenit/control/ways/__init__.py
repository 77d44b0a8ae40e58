"""The built-in policy's ways of answering, one for each form of question."""
