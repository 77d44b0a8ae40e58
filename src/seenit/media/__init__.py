"""Files to clips of sound and pictures, and back. Only this package touches codecs."""
