"""Who is who: sightings into faces and voices, and those into people."""
