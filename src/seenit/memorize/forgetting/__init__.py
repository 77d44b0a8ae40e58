"""`forget`: working out what is to go, and erasing it."""
