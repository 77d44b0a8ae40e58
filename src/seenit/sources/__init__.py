"""What the user points at: files, folders, transcripts and typed items."""
