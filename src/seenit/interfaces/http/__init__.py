"""The HTTP API, and the server that carries it and the web page."""
